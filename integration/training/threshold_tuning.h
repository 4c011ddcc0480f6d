// The work of `winnow thresholds`.
#pragma once

#include <utility>

#include "integration/job/notices.h"
#include "integration/trigger/run_settings.h"

namespace winnow {

struct ThresholdSettings {
  static constexpr double min_rate_khz = 700;
  static constexpr double max_rate_khz = 1600;

  /// Its input is the minimum-bias sample.
  RunSettings run{.sequence = RunSettings::default_sequence};
  std::vector<std::string> signal_files;
  /// The wanted rate of all lines together.
  double rate_khz = 1000;
  std::string output_folder;
};

struct TunedThresholds {
  struct Signal {
    std::string file_name;
    double efficiency;
    /// The signal's events that can be reconstructed.
    std::int64_t events;

    std::string text() const;
  };

  /// Each property with its value.
  std::vector<std::pair<std::string, float>> chosen;
  /// What the chosen values give, and on how many minimum-bias events.
  double rate_khz;
  std::int64_t events;
  std::vector<Signal> signals;
  /// In all samples. They were left out.
  std::int64_t flagged_events;
  /// The parameter file that was written.
  std::string path;
};

/// Chooses the thresholds that keep the most signal at the wanted rate, and writes them as a parameter file.
TunedThresholds tune_thresholds(const ThresholdSettings& settings, const Notices& notices);

}  // namespace winnow
