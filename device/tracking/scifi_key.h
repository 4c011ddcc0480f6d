// A SciFi hit's key is its zone and its x0 as one rising integer, whose lowest bit marks a wide cluster. Its upper
// bits are the hit's bin. So finding the nearest hit takes one look-up and a few neighbouring keys.
#pragma once

#include "device/event_model/hits.h"
#include "device/event_model/units.h"
#include "device/primitives/math.h"

namespace winnow::scifi_key {

using XAxis = ScifiHits::XAxis;

inline constexpr float per_mm = 1024;
inline constexpr int bin_shift = 13;
static_assert(XAxis::width * per_mm == 1 << bin_shift);

/// No window is wider on each side, and hits keep this far from the ends of the axis. So none is found from another
/// zone.
inline constexpr float max_half_window = 64 * mm;
/// The column of keys has `padding` rows after the last hit, with a key that lies beyond every window.
inline constexpr int padding = 4;
inline constexpr int beyond_all = (scifi_zones + 1) * XAxis::bins << bin_shift;

/// `x0` is kept `margin` from the ends of the axis.
template <class I, class F>
WINNOW_HOST_DEVICE I of_place(I zone, F x0, float margin = 1 / per_mm) {
  // The last bits of a sum with this number are the nearest integer, which spares a conversion.
  constexpr float rounder = 0x1p23F;
  constexpr int bits_of_rounder = 0x4B000000;
  static_assert(XAxis::bins << bin_shift < rounder);
  const F inside = clamp(x0, XAxis::low + margin, XAxis::high - margin);
  return zone * (XAxis::bins << bin_shift) +
         (bits_of(fma(inside, F{per_mm}, F{rounder - XAxis::low * per_mm})) - bits_of_rounder);
}

template <class I, class F>
WINNOW_HOST_DEVICE I of_hit(I zone, F x0, I is_wide) {
  return (of_place(zone, x0, max_half_window) & ~1) | is_wide;
}

/// A search that has the key need not look up x0, to which this is within 2 µm.
WINNOW_DEVICE inline Floats x0_of(Ints key, Ints zone) {
  return fma(to_float((key & ~1) - zone * (XAxis::bins << bin_shift)), 1 / per_mm, +XAxis::low);
}

WINNOW_DEVICE inline Floats excess_variance(Ints key) { return to_float(key & 1) * ScifiHits::wide_variance; }

}  // namespace winnow::scifi_key
