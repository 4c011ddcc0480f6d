// The thresholds that a tuning may move.
#pragma once

#include <string>
#include <vector>

#include "input/parameters.h"
#include "stream/sequence/sequence.h"

namespace winnow {

/// One threshold, of one line or of several that are matched.
struct MovableCut {
  /// Without the line's, such as "min_pt".
  std::string name;
  std::vector<int> lines;
  /// The value that the run would have without the tuning.
  float configured;
  /// From the loosest to the tightest. Unless the user has listed them, only the first is known before the events are.
  std::vector<float> values;
  bool is_listed;

  bool is_prescale() const { return name == "prescale"; }
  /// Times this, a value passes if it is above the threshold.
  float sign() const { return name.starts_with("min_") ? 1 : -1; }
};

/// If the folder of parameters lists `choices`, only those move. Else a line's built-in choices do, or the thresholds
/// that it lets be tuned, up from the values that the sequence file has. Throws for choices that make no sense.
std::vector<MovableCut> movable_cuts(const Sequence& configured, const std::string& sequence_name,
                                     const std::string& folder);

}  // namespace winnow
