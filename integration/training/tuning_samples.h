// Turns recorded values into the steps that the search works with.
#pragma once

#include "checker/statistics/threshold_search.h"
#include "integration/training/threshold_scan.h"

namespace winnow {

/// Every fourth event of each sample is held out, to judge the result.
enum class Share { tuned_on, held_out, all };

class TuningSamples {
 public:
  /// Gives each cut its values, from the events that are tuned on. All arguments must outlive it.
  TuningSamples(const Sequence& sequence, std::vector<MovableCut>& cuts, const RecordedSample& background,
                std::span<const RecordedSample> signals);

  /// The sequence's lines that have movable cuts, in the order of the menu's.
  const std::vector<int>& lines() const { return lines_; }
  /// It has no limits yet.
  checker::CutMenu menu() const;
  /// `counts_other_lines` lets the lines without movable cuts keep events too.
  checker::ScannedSample scanned(const RecordedSample& sample, Share share, bool counts_other_lines) const;
  /// The signal events in which some line of this cut fires at the loosest values.
  int signal_events_of(const MovableCut& cut) const;

 private:
  std::vector<float> values_of(int cut, std::span<const RecordedSample> samples) const;

  const Sequence& sequence_;
  std::vector<MovableCut>& cuts_;
  std::span<const RecordedSample> signals_;
  std::vector<int> lines_;
  /// For each line of the sequence, its cuts in the order of a candidate's values.
  std::vector<std::vector<int>> cuts_of_line_;
};

}  // namespace winnow
