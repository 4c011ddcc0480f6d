// Records what the movable cuts would see in each event, so that any setting can be judged without a new run.
#pragma once

#include "integration/training/movable_cuts.h"
#include "integration/training/study.h"

namespace winnow {

/// Without the flagged events, and without the signals that cannot be reconstructed. In a signal sample, a candidate
/// counts only if it is the signal's own.
struct RecordedSample {
  struct Candidate {
    int line;
    /// For each movable cut of the line, in order: the value that it is compared with, times the cut's sign.
    std::vector<float> values;
  };

  std::vector<std::vector<Candidate>> events;
};

class ThresholdScan : public TableSink<RecordedSample> {
 public:
  /// Sets the study's trigger to the loosest values. The cuts must outlive it.
  ThresholdScan(Study& study, std::span<const MovableCut> cuts, bool is_signal);

  RecordedSample& sample() { return sample_; }

 private:
  void add(RecordedSample& share, const JobEvent& event) const override;
  void take(RecordedSample share) override;

  /// For each line, its cuts with the places of their values.
  std::vector<std::vector<std::pair<const MovableCut*, int>>> cuts_of_line_;
  bool is_signal_;
  RecordedSample sample_;
};

}  // namespace winnow
