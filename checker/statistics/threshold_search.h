// Chooses a threshold for each of some lines, so as to keep the most signal within a rate.
#pragma once

#include <span>
#include <vector>

namespace winnow::checker {

/// What one event does at every setting. A threshold's steps go from the loosest to the tightest.
struct ScannedEvent {
  bool fires_another_line = false;
  /// For each threshold, the number of its steps at which the line fires.
  std::vector<int> steps_passed;
};

struct ScannedSample {
  /// Also those that fire nothing, which need not be listed.
  long event_count = 0;
  std::vector<ScannedEvent> events;

  /// The share that fires, with each threshold at this step.
  double share_at(std::span<const int> steps) const;
};

/// The steps with the highest mean share of the signals that a greedy search finds, among those at which at most
/// `max_share` of the background fires. It gives the tightest if there are none.
std::vector<int> choose_steps(std::span<const int> step_counts, const ScannedSample& background,
                              std::span<const ScannedSample> signals, double max_share);

}  // namespace winnow::checker
