// How the results of all ranks become rank 0's.
#pragma once

#include "checker/checker.h"
#include "integration/farm/resume_point.h"
#include "integration/job/report/report.h"

namespace winnow {

struct RankResults {
  RunCounts& counts;
  FarmAccount& farm;
  Throughput& throughput;
  /// Null unless the run was compared with the truth.
  Checker* checker;
  const std::optional<ResumePoint>& resume_point;
};

/// Every rank calls it, once. Rank 0 adds the others' results to its own, and completes the manifest.
void gather_results(const Ranks& ranks, const Sequence& sequence, const RankResults& own);

}  // namespace winnow
