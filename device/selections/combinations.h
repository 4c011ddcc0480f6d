// The tables in which a decay's candidates are built.
#pragma once

#include "device/conditions/magnet_model.h"
#include "device/event_model/particles.h"

namespace winnow {

/// Candidates before their cuts. While they grow, `pid` is 1 for the decay as it is written, −1 for its conjugate, and
/// 0 while that is open.
struct Combinations : Particles {
  static constexpr const char* type_name = "Combinations";
  static constexpr Capacity planned_capacity{.fixed = 256, .per_velo_byte = 0.05F, .power = 3};
};

/// Lists of rows, one for each combination.
struct CombinationLists : Table {
  WINNOW_TABLE(CombinationLists, Combinations::planned_capacity);
  // The rows of the next daughter's list that it may take.
  WINNOW_COLUMN(int, begin);
  WINNOW_COLUMN(int, end);
  WINNOW_COLUMN(int, row);
};

}  // namespace winnow
