#pragma once

#include "device/event_model/hits.h"
#include "device/primitives/math.h"

namespace winnow {

inline constexpr float pseudo_phi_period = VeloHits::PseudoPhiAxis::high;

/// An event with a fuller bin is too busy, since searches go through whole bins. An ordinary bin has less than one hit.
inline constexpr int max_hits_in_phi_bin = 256;

/// A cheap stand-in for the azimuth of (x, y). It rises with it, from 0 to 4, and never faster. It costs one division.
template <class T>
WINNOW_DEVICE T pseudo_phi_of(T x, T y) {
  const T sine_like = clamp(y / (abs(x) + abs(y)), -1.F, 1.F);
  return select(x < 0.F, 3.F - sine_like, 1.F + sine_like);
}

/// The difference of two pseudo-azimuths, the shorter way round.
template <class T>
WINNOW_DEVICE T pseudo_phi_between(T a, T b) {
  return min(abs(a - b), pseudo_phi_period - abs(a - b));
}

}  // namespace winnow
