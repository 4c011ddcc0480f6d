// How a generated kernel applies cuts. Each `cut(Ints row)` gives a `Mask`.
#pragma once

#include "device/backend/team.h"

namespace winnow {

inline constexpr int all_cuts = 0x7FFFFFFF;

/// The row of each lane. Those past the end repeat the last, so every row can be read.
WINNOW_DEVICE inline Ints readable_rows(Lanes lanes) { return min(lanes.index(), Ints{lanes.end - 1}); }

/// The lanes that pass the first `count` cuts. A cut is computed only while some lane is left.
template <class... Cuts>
WINNOW_DEVICE Mask passing(Lanes lanes, [[maybe_unused]] int count, Cuts&... cuts) {
  [[maybe_unused]] const Ints row = readable_rows(lanes);
  Mask passed = lanes.active();
  static_cast<void>(((count-- > 0 && any(passed = passed && cuts(row))) && ...));
  return passed;
}

/// Lists in `kept` the rows below `count` that pass all the cuts, and returns their number.
template <class Kept, class... Cuts>
WINNOW_DEVICE int list_passing(const Team& team, int count, Kept& kept, Cuts... cuts) {
  return team.compact_lanes(
      count, [&](Lanes lanes) { return passing(lanes, all_cuts, cuts...); }, kept);
}

}  // namespace winnow
