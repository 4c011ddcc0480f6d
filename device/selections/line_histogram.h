// A line that fills a histogram, and keeps no event.
#pragma once

#include "device/event_model/selections.h"
#include "device/primitives/math.h"
#include "device/selections/cuts.h"

namespace winnow {

/// The bin of `value` between `count` + 1 rising edges. It is −1 below them and for NaN, and `count` above.
WINNOW_DEVICE inline Ints bin_between(const float* edges, int count, Floats value) {
  Ints bin = -1;
  for (int edge = 0; edge <= count; ++edge) bin += select(value >= edges[edge], Ints{1}, Ints{0});
  return bin;
}

/// A histogram's bins go row by row. What misses either axis counts as overflow.
WINNOW_DEVICE inline Ints place_in_histogram(Ints x_bin, int x_bins, Ints y_bin, int y_bins) {
  const Mask is_inside = x_bin >= 0 && x_bin < x_bins && y_bin >= 0 && y_bin < y_bins;
  return 1 + select(is_inside, x_bin * y_bins + y_bin, Ints{x_bins * y_bins});
}

}  // namespace winnow
