// An algorithm that only records what its phases were run on.
#pragma once

#include "device/kernel/algorithm.h"

namespace winnow::testing {

struct Tallies : Table {
  WINNOW_TABLE(Tallies, Capacity{});
  WINNOW_COLUMN(int, tally);
};

/// Adds 1 to each row of `first` and of `doubled`, and then 10 to each row in the second half of `doubled`. In between,
/// it rejects an event with `rejected_size` rows.
struct TallyRows {
  static constexpr int rejected_size = 13;

  WINNOW_FILTER(TallyRows, "Counts the visits to each row");
  WINNOW_INPUT(Tallies, given);
  WINNOW_OUTPUT(Tallies, first);
  WINNOW_WORKSPACE(Tallies, doubled);
  WINNOW_OUTPUT(Tallies, copied);  // from `doubled`, by the last phase
};

}  // namespace winnow::testing
