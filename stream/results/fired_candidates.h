#pragma once

#include <span>

#include "stream/results/event_result.h"

namespace winnow {

struct FiredCandidate {
  int line;
  /// As the line's `LineInfo` lists them. They are valid as long as the event's result.
  std::span<const float> values;

  int row_of(const LineInfo::Node& node) const { return static_cast<int>(values[node.row]); }
};

/// The candidates of the lines that fired in an event, by line. There are none unless the tables came back.
std::vector<FiredCandidate> fired_candidates(const EventResult& result);

}  // namespace winnow
