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

template <class I, class F>
WINNOW_HOST_DEVICE I of_place(I zone, F x0) {
  constexpr float last = (XAxis::bins << bin_shift) - 1;
  return zone * (XAxis::bins << bin_shift) + to_int(clamp((x0 - XAxis::low) * per_mm, 0.F, last));
}

template <class I, class F>
WINNOW_HOST_DEVICE I of_hit(I zone, F x0, I is_wide) {
  return (of_place(zone, clamp(x0, XAxis::low + max_half_window, XAxis::high - max_half_window)) & ~1) | is_wide;
}

WINNOW_DEVICE inline Floats excess_variance(Ints key) { return to_float(key & 1) * ScifiHits::wide_variance; }

}  // namespace winnow::scifi_key
