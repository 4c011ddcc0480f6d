// What `winnow thresholds` has chosen, and what that gives.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "checker/statistics/figures.h"

namespace winnow {

/// What one setting keeps of some events.
struct Yield {
  checker::Ratio background;
  /// Of each signal's events that can be reconstructed.
  std::vector<checker::Ratio> signals;
};

struct TunedThresholds {
  struct LineRate {
    std::string line;
    checker::Ratio all_events;
    checker::Ratio held_out;
  };

  /// Each property with its value.
  std::vector<std::pair<std::string, float>> chosen;
  std::vector<std::string> signal_names;
  /// On all events, and on those that the tuning did not see.
  Yield all_events;
  Yield held_out;
  std::vector<LineRate> lines;
  /// On the held-out events, for tunings to higher and to lower rates.
  std::vector<Yield> curve;
  /// In all samples. They were left out.
  std::int64_t flagged_events = 0;
  /// The parameter file that was written.
  std::string path;

  std::string text() const;
  /// One line for the parameter file.
  std::string summary() const;
  std::string json() const;
  std::string page() const;
};

double rate_khz(const checker::Ratio& kept);

}  // namespace winnow
