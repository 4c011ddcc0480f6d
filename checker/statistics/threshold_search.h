// Chooses a threshold for each of some lines, so as to keep the most signal within a rate.
#pragma once

#include <span>
#include <vector>

namespace winnow::checker {

/// Which lines fire in one event at every setting. A cut's steps go from the loosest to the tightest.
struct ScannedEvent {
  bool fires_another_line = false;
  /// For each cut, the number of its steps at which its line fires.
  std::vector<int> steps_passed;
};

struct ScannedSample {
  /// All events of the sample, including those that fire nothing, which `events` need not list.
  long event_count = 0;
  std::vector<ScannedEvent> events;

  /// The share of events that fire any line, with each cut at the given step.
  double share_at(std::span<const int> steps) const;
};

/// A greedy search for the step of each cut that keeps the highest mean share of the signals, while at most `max_share`
/// of the background fires. It gives the tightest steps if no choice meets that.
std::vector<int> choose_steps(std::span<const int> step_counts, const ScannedSample& background,
                              std::span<const ScannedSample> signals, double max_share);

}  // namespace winnow::checker
