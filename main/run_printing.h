#pragma once

#include "integration/farm/ranks.h"
#include "integration/trigger/run_settings.h"

namespace winnow {

/// Does the task with its progress on the terminal, prints the results, and returns the exit status. Rank 0 does the
/// last two for all.
int run_and_print(const RunSettings& settings, Task task, std::optional<Ranks> ranks = std::nullopt);

}  // namespace winnow
