// A tuned threshold belongs to its line, whatever sequence that is in.
#pragma once

#include <string>
#include <vector>

#include "input/parameters.h"
#include "stream/sequence/sequence.h"

namespace winnow {

struct LineThresholds : Thresholds {
  /// The thresholds in other sequences' files whose lines this one does not have.
  std::vector<std::string> unused;
};

/// The names of the files that can hold thresholds of this sequence.
std::vector<std::string> thresholds_files_of(const Sequence& sequence);

LineThresholds built_in_thresholds(const Sequence& sequence);

/// The thresholds in a folder of parameters alone. The file with the sequence's own name may set any property.
LineThresholds thresholds_in(const std::string& folder, const Sequence& sequence);

}  // namespace winnow
