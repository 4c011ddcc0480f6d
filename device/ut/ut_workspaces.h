// The tables that a search of the UT works in.
#pragma once

#include <cstdint>

#include "device/event_model/seeds.h"

namespace winnow {

/// One row for each track: where its first hit may lie, and its best candidate so far.
struct UtWindows : Table {
  WINNOW_TABLE(UtWindows, match_capacity);
  WINNOW_COLUMN(int, begin);
  WINNOW_COLUMN(int, end);
  WINNOW_COLUMN(float, at_z0);
  WINNOW_COLUMN(float, slope);
  WINNOW_COLUMN(float, half_window);
  WINNOW_COLUMN(float, y_low);
  WINNOW_COLUMN(float, y_high);
  WINNOW_COLUMN(std::uint64_t, claim);
  WINNOW_COLUMN(float, score);
};

/// One row for each first hit of each track: the candidate that follows from it.
struct UtStarts : Table {
  WINNOW_TABLE(UtStarts, Capacity{.fixed = 512, .per_ut_byte = 0.8F, .power = 3});
  WINNOW_COLUMN(int, track);
  WINNOW_COLUMNS(int, hit, ut_layers);
  WINNOW_COLUMN(int, hit_count);
  WINNOW_COLUMN(int, dead_layers);
  WINNOW_COLUMN(float, shift);
  WINNOW_COLUMN(float, slope);
  WINNOW_COLUMN(float, y_shift);
  WINNOW_COLUMN(float, chi2);
  WINNOW_COLUMN(float, score);
};

}  // namespace winnow
