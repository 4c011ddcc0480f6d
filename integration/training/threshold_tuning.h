// The work of `winnow thresholds`.
#pragma once

#include <optional>

#include "integration/job/notices.h"
#include "integration/training/threshold_report.h"
#include "integration/trigger/run_settings.h"

namespace winnow {

struct ThresholdSettings {
  static constexpr double min_rate_khz = 0.001;
  static constexpr double max_rate_khz = 30'000;
  static constexpr double usual_rate_khz = 1000;

  /// Its input is the minimum-bias sample.
  RunSettings run{.sequence = RunSettings::default_sequence};
  std::vector<std::string> signal_files;
  /// Each is FILE=WEIGHT. The other signals weigh 1.
  std::vector<std::string> weights;
  /// The wanted rate of all lines together.
  std::optional<double> rate_khz;
  /// Each is LINE=KHZ. Without `rate_khz`, only these lines are tuned.
  std::vector<std::string> budgets;
  std::string output_folder;
  std::string page_file;
};

/// Chooses the thresholds that keep the most signal within the wanted rates, and writes them as a parameter file.
TunedThresholds tune_thresholds(const ThresholdSettings& settings, const Notices& notices);

}  // namespace winnow
