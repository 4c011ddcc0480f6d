#pragma once

#include "integration/farm/ranks.h"
#include "main/run_options.h"

namespace winnow {

/// Does the task with its progress on the terminal, prints the results, and returns the exit status. Rank 0 does the
/// last two for all.
int run_and_print(const RunCommand& command, std::optional<Ranks> ranks = std::nullopt);

}  // namespace winnow
