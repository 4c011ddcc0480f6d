// Chooses a step for each of some cuts, so as to keep the most signal within a total rate and each line's own.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace winnow::checker {

inline constexpr double no_limit = std::numeric_limits<double>::infinity();

/// Cuts whose steps go from the loosest to the tightest, and the lines that apply them. Lines may share a cut.
struct CutMenu {
  struct Line {
    std::vector<int> cuts;
    int min_candidates = 1;
    /// The share of the background that is set aside for it.
    double max_share = no_limit;
  };

  std::vector<int> step_counts;
  std::vector<Line> lines;
  /// The share of the background in which any line may fire.
  double max_share = no_limit;
};

/// Which lines fire in each event of a sample, at any setting.
struct ScannedSample {
  /// The candidates of one line, in the order of the events.
  struct Candidates {
    std::vector<int> event;
    /// For each candidate in turn and each of the line's cuts, the number of steps that it passes.
    std::vector<std::uint8_t> steps_passed;
  };

  /// For each event, whether a line outside the menu keeps it.
  std::vector<bool> is_kept;
  std::vector<Candidates> of_line;
  /// What a signal counts for, beside the others.
  double weight = 1;

  /// The events in which a line fires with each cut at the given step.
  std::vector<int> events_of(const CutMenu& menu, int line, std::span<const int> steps) const;
  /// The number of events that any line keeps.
  std::int64_t kept_at(const CutMenu& menu, std::span<const int> steps) const;
};

/// For each of some falling `scales`, the steps that keep the highest weighted mean of the signals with all limits of
/// the menu scaled so. They are as tight as the search gets if nothing meets the limits.
std::vector<std::vector<int>> choose_steps(const CutMenu& menu, const ScannedSample& background,
                                           std::span<const ScannedSample> signals, std::span<const double> scales);

}  // namespace winnow::checker
