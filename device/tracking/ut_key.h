// A UT hit's key holds its place and the ends of its strip, roughly, in one integer. Its sum with a query's key tells
// whether the strip reaches the query in y, and how far apart they are in x. So a search reads four hits at once.
#pragma once

#include "device/event_model/units.h"
#include "device/primitives/math.h"

namespace winnow::ut_key {

/// The column of keys has this many zeros after the last hit.
inline constexpr int padding = 4;

// Each end of the strip has a field, whose top bit is set in a sum if that end is on the right side of the query.
inline constexpr int end_bits = 9;
inline constexpr int y_steps = 1 << (end_bits - 1);
inline constexpr float y_step = 6 * mm;

// Above those is x0 / z0, which takes out the sensors' stagger for a track from near the origin. Its step is about
// 40 µm, and it wraps round, so distances hold up to 75 mm, which is far more than any window.
inline constexpr int slope_shift = 2 * end_bits;
inline constexpr int slope_bits = 12;
inline constexpr float steps_per_slope = 1 << 16;

/// `F` is float or Floats, and `I` its kind of integer.
template <class I, class F>
WINNOW_HOST_DEVICE I y_step_of(F y) {
  return to_int(clamp(fma(y, F{1 / y_step}, F{y_steps / 2.F}), 0.F, y_steps - 1.F));
}

template <class I, class F>
WINNOW_HOST_DEVICE I pack(F slope, I first_end, I second_end) {
  const I steps = to_int(fma(slope, F{steps_per_slope}, F{steps_per_slope + 0.5F}));
  return (steps & ((1 << slope_bits) - 1)) << slope_shift | first_end << end_bits | second_end;
}

template <class I, class F>
WINNOW_HOST_DEVICE I of_hit(F x0, F z0, F y_low, F y_high) {
  return pack<I>(x0 / z0, y_steps - y_step_of<I>(y_low), y_step_of<I>(y_high));
}

template <class I, class F>
WINNOW_HOST_DEVICE I of_query(F x0, float z, F y_low, F y_high) {
  return pack<I>(x0 * (-1 / z), y_step_of<I>(y_high), y_steps - y_step_of<I>(y_low));
}

template <class I>
WINNOW_HOST_DEVICE decltype(I{} == 0) reaches(I sum) {
  constexpr int both_ends = y_steps << end_bits | y_steps;
  return (sum & both_ends) == both_ends;
}

/// In steps. It is at most 2¹¹.
template <class I>
WINNOW_HOST_DEVICE I distance(I sum) {
  constexpr int int_bits = 32;
  return abs(sum << (int_bits - slope_shift - slope_bits) >> (int_bits - slope_bits));
}

}  // namespace winnow::ut_key
