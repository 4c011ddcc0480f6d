#pragma once

#include <cstdint>

#include "device/event_model/table.h"

namespace winnow {

/// Which candidates fired which of the lines of one kernel. Each candidate has a bit for each line, in as many
/// consecutive rows as that takes. A line that was prescaled away, or that did not run, has no bit set.
struct Selections : Table {
  WINNOW_TABLE(Selections, Capacity{.fixed = 256, .per_velo_byte = 0.05F});
  WINNOW_COLUMN(std::uint32_t, bits);
};

/// Where a line is among the lines of its kernel, and so in its `Selections`.
struct LinePlace {
  static constexpr int lines_per_row = 32;

  int index;
  int line_count;

  WINNOW_HOST_DEVICE static constexpr int rows_per_candidate(int line_count) {
    return (line_count + lines_per_row - 1) / lines_per_row;
  }
  WINNOW_HOST_DEVICE constexpr int row(int candidate) const {
    return candidate * rows_per_candidate(line_count) + index / lines_per_row;
  }
  WINNOW_HOST_DEVICE constexpr std::uint32_t bit() const { return 1U << index % lines_per_row; }
};

}  // namespace winnow
