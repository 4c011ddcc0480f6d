#include "checker/statistics/threshold_search.h"

#include <algorithm>
#include <functional>

namespace winnow::checker {

double ScannedSample::share_at(std::span<const int> steps) const {
  const auto fires = [&](const ScannedEvent& event) {
    return event.fires_another_line || !std::ranges::equal(event.steps_passed, steps, std::less_equal{});
  };
  return static_cast<double>(std::ranges::count_if(events, fires)) / static_cast<double>(std::max(event_count, 1L));
}

std::vector<int> choose_steps(std::span<const int> step_counts, const ScannedSample& background,
                              std::span<const ScannedSample> signals, double max_share) {
  // A step that costs nothing in a finite sample is not free.
  const double least_cost = 3 / static_cast<double>(background.event_count);
  const auto efficiency_at = [&](std::span<const int> steps) {
    double sum = 0;
    for (const ScannedSample& signal : signals) sum += signal.share_at(steps);
    return sum;
  };
  std::vector<int> steps(step_counts.size());
  std::ranges::transform(step_counts, steps.begin(), [](int count) { return count - 1; });

  // Loosens whichever threshold gains the most for its cost, by any number of steps, until none fits.
  while (true) {
    const double share = background.share_at(steps);
    const double efficiency = efficiency_at(steps);
    std::vector<int> best = steps;
    double best_worth = 0;
    for (std::size_t threshold = 0; threshold < steps.size(); ++threshold) {
      for (std::vector<int> trial = steps; --trial[threshold] >= 0 && background.share_at(trial) <= max_share;) {
        const double worth = (efficiency_at(trial) - efficiency) / (background.share_at(trial) - share + least_cost);
        if (worth <= best_worth) continue;
        best = trial;
        best_worth = worth;
      }
    }
    if (best == steps) return steps;
    steps = best;
  }
}

}  // namespace winnow::checker
