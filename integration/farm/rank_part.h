// One rank's part in a job: its files, its device and its threads.
#pragma once

#include <string>
#include <vector>

#include "integration/farm/ranks.h"
#include "integration/trigger/run_settings.h"

namespace winnow {

/// out.mdf becomes out.rank3.mdf.
std::string rank_path(const std::string& path, int rank);

/// Throws UsageError if the job's settings cannot be shared.
RunSettings settings_of_rank(RunSettings job, const std::vector<std::string>& inputs, const Ranks& ranks);

}  // namespace winnow
