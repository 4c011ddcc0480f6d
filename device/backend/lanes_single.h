// Lanes of one value: a GPU thread, or a CPU without vector instructions. Include lanes.h instead.
#pragma once

#include <array>

#include "device/backend/scalar_math.h"

namespace winnow {

using Floats = float;
using Ints = int;
using Mask = bool;

inline constexpr int lane_count = 1;

WINNOW_DEVICE constexpr Ints lane_numbers() { return 0; }

WINNOW_DEVICE constexpr bool any(Mask mask) { return mask; }
WINNOW_DEVICE constexpr bool all(Mask mask) { return mask; }

template <class T>
WINNOW_DEVICE constexpr T lowest(T values) {
  return values;
}

template <class T>
WINNOW_DEVICE constexpr T highest(T values) {
  return values;
}

template <class T>
WINNOW_DEVICE constexpr T load_lanes(const T* place) {
  return *place;
}

template <class T>
WINNOW_DEVICE constexpr void store_lanes(T* place, T values) {
  *place = values;
}

template <class T>
WINNOW_DEVICE constexpr T gather_lanes(const T* base, Ints index) {
  return base[index];
}

template <class T>
WINNOW_DEVICE constexpr T gather_nearby_lanes(const T* base, Ints index) {
  return base[index];
}

template <class T>
WINNOW_DEVICE constexpr std::array<T, 4> gather_four_lanes(const T* base, Ints index) {
  return {base[index], base[index + 1], base[index + 2], base[index + 3]};
}

WINNOW_DEVICE constexpr int compress_lanes(int* place, Mask keep, Ints values) {
  *place = values;
  return keep ? 1 : 0;
}

WINNOW_DEVICE constexpr Ints running_sums(Ints values, Ints& total) {
  total += values;
  return total - values;
}

/// Calls `body` with the value that each argument has in each lane of the mask.
template <class Body, class... Values>
WINNOW_DEVICE void for_lanes_in(Mask mask, Body&& body, Values... values) {
  if (mask) body(values...);
}

}  // namespace winnow
