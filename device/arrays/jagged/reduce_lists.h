#pragma once

#include <type_traits>

#include "device/arrays/jagged/arrays.h"

namespace winnow::jagged {

/// Values are float, double, 32-bit or 64-bit integers, or bool. Those whose `mask` is false are left out; it may be
/// empty. `longest` is the length of the longest list.
template <class T>
struct Reducers {
  using Total = std::conditional_t<std::is_floating_point_v<T>, T, std::int64_t>;
  using Values = Span<const T>;
  using Keep = Span<const bool>;

  static void sum(Job& job, Offsets offsets, Index longest, Values values, Keep mask, Span<Total> out);
  static void prod(Job& job, Offsets offsets, Index longest, Values values, Keep mask, Span<Total> out);
  /// `min` and `max` skip NaN.
  static void min(Job& job, Offsets offsets, Index longest, Values values, Keep mask, T initial, Span<T> out);
  static void max(Job& job, Offsets offsets, Index longest, Values values, Keep mask, T initial, Span<T> out);
  /// `argmin` and `argmax` give the place within the list, or −1. The first wins a tie, and nothing beats a leading
  /// NaN.
  static void argmin(Job& job, Offsets offsets, Index longest, Values values, Keep mask, Span<Index> out);
  static void argmax(Job& job, Offsets offsets, Index longest, Values values, Keep mask, Span<Index> out);
  static void count_nonzero(Job& job, Offsets offsets, Index longest, Values values, Keep mask, Span<Index> out);
  static void any(Job& job, Offsets offsets, Index longest, Values values, Keep mask, Span<bool> out);
  static void all(Job& job, Offsets offsets, Index longest, Values values, Keep mask, Span<bool> out);
};

}  // namespace winnow::jagged
