#pragma once

#include "checker/statistics/threshold_search.h"
#include "input/parameters.h"
#include "integration/training/study.h"

namespace winnow {

/// Finds for each event up to which of its choices each threshold lets the line fire. In a signal sample, a line counts
/// only if it fires on the signal's own tracks.
class ThresholdScan : public Sink {
 public:
  /// Sets the study's trigger to the loosest choices. All arguments must outlive it.
  ThresholdScan(Study& study, const RunSettings& settings, const Thresholds& thresholds, bool is_signal);

  /// Without the flagged events, and without the signals that cannot be reconstructed.
  checker::ScannedSample& sample() { return sample_; }

  Download download() const override { return Download::tables; }
  std::unique_ptr<Part> make_part() override;

 private:
  class Scanner;

  const RunSettings& settings_;
  const RunGeometry& geometry_;
  const Thresholds& thresholds_;
  bool is_signal_;
  checker::ScannedSample sample_;
};

}  // namespace winnow
