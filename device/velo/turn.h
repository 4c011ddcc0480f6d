#pragma once

#include "device/event_model/hits.h"
#include "device/primitives/math.h"

namespace winnow {

inline constexpr float full_turn = VeloHits::TurnAxis::high;

/// Searches go through whole bins. An ordinary one has less than one hit.
inline constexpr int max_hits_in_turn_bin = 256;

/// Rises with the azimuth of (x, y), from 0 to 4, and never faster than the azimuth itself. It costs one division.
template <class T>
WINNOW_DEVICE T turn_of(T x, T y) {
  const T sine_like = clamp(y / (abs(x) + abs(y)), -1.F, 1.F);
  return select(x < 0.F, 3.F - sine_like, 1.F + sine_like);
}

/// The shorter way round.
template <class T>
WINNOW_DEVICE T turn_between(T a, T b) {
  return min(abs(a - b), full_turn - abs(a - b));
}

}  // namespace winnow
