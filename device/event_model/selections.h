// What the lines of one step have selected.
#pragma once

#include <cstdint>

#include "device/event_model/table.h"

namespace winnow {

/// One row for each candidate.
struct Selections : Table {
  static constexpr int max_lines = 64;

  WINNOW_TABLE(Selections, Capacity{.fixed = 256, .per_velo_byte = 0.05F, .power = 2});
  /// A bit for each line of one kernel whose cuts the candidate has passed.
  WINNOW_COLUMNS(std::uint32_t, bits, max_lines / 32);
  WINNOW_COLUMN(int, row);  // a list of candidates
};

/// For each line that fired, in order, and each of its candidates: the line's place in its step, and then the values
/// that the sequence lists for that line.
struct FiredCandidates : Table {
  static constexpr TableInfo info{.is_internal = true, .is_for_output = true};
  WINNOW_TABLE(FiredCandidates, Capacity{.fixed = 512, .per_velo_byte = 0.04F});
  WINNOW_COLUMN(float, value);
};

/// One row for each candidate of a network that a sequence has declared. It is NaN if an input does not exist.
struct NetworkScores : Table {
  static constexpr TableInfo info{.is_remade = true};
  WINNOW_TABLE(NetworkScores, Selections::planned_capacity);
  WINNOW_COLUMN(float, score);
};

/// One row for each entry that a line makes in its histogram.
struct HistogramEntries : Table {
  static constexpr TableInfo info{.is_internal = true, .is_for_output = true};
  WINNOW_TABLE(HistogramEntries, Capacity{.fixed = 32, .per_velo_byte = 0.002F, .power = 2});
  WINNOW_COLUMN(int, place);  // as `Binning::place_of` gives it
};

}  // namespace winnow
