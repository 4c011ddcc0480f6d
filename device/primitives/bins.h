#pragma once

#include "device/primitives/math.h"

namespace winnow {

/// The bin of `x` on an `Axis`. The outermost bins take whatever lies beyond them, and the first takes NaN.
template <class Axis, class T>
WINNOW_HOST_DEVICE auto bin_of(T x) {
  return to_int(clamp((x - Axis::low) * (1.F / Axis::width), 0.F, Axis::bins - 1.F));
}

/// Rows from `begin` up to, but without, `end`.
template <class Index>
struct Window {
  Index begin;
  Index end;
};

/// The rows of one layer whose bins reach from `low` to `high`, in a table sorted by layer and then by bin.
template <class Axis, class Begins>
WINNOW_DEVICE Window<int> window(const Begins& bin_begin, int layer, float low, float high) {
  return {bin_begin[layer * Axis::bins + bin_of<Axis>(low)], bin_begin[layer * Axis::bins + bin_of<Axis>(high) + 1]};
}

/// `window` in each lane.
template <class Axis, class Begins>
WINNOW_DEVICE Window<Ints> windows(const Begins& bin_begin, Ints layer, Floats low, Floats high) {
  const Ints first_bin = layer * Axis::bins;
  return {gather(bin_begin, first_bin + bin_of<Axis>(low)), gather(bin_begin, first_bin + bin_of<Axis>(high) + 1)};
}

}  // namespace winnow
