#pragma once

#include <string>
#include <vector>

#include "integration/trigger/run_settings.h"
#include "stream/objects/object_file.h"

namespace winnow {

struct ReplayedObjects {
  Objects objects;
  std::vector<std::string> lines;
  std::string candidate_layout;
  std::vector<std::string> warnings;
};

/// Decides the lines again on the events of a file, or on its control sample. Throws UsageError for a property of a
/// step that is not run again.
ReplayedObjects replay_objects(ObjectFile& file, bool is_control, RunSettings settings);

}  // namespace winnow
