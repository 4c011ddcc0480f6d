// What the networks saw, and what the truth says: the input of the trainer.
#pragma once

#include "integration/job/notices.h"
#include "integration/trigger/run_settings.h"

namespace winnow {

/// Writes a CSV file for each network into `folder`, or for those that `only` names. Returns the number of flagged
/// events.
std::int64_t write_examples(const RunSettings& settings, const std::string& folder,
                            const std::vector<std::string>& only, const Notices& notices);

/// The JSON that tells the trainer of each network: its inputs, its `NetworkInfo`, and the rounds in which to train it.
std::string describe_networks(const RunSettings& settings);

}  // namespace winnow
