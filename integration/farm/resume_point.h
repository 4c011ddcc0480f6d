// The files from which a job of several ranks can go on: each rank's progress, and the manifest of them all.
#pragma once

#include <chrono>
#include <nlohmann/json.hpp>

#include "host/reports/mdf_output.h"
#include "host/system/file_lock.h"
#include "integration/farm/ranks.h"
#include "integration/job/report/run_counts.h"
#include "integration/trigger/trigger.h"

namespace winnow {

class ResumePoint {
 public:
  /// With `job.resumes`, it takes up any progress of an earlier try, and adds that to `counts`. Throws if the earlier
  /// one was set up otherwise, or is still running.
  ResumePoint(const RunSettings& job, const std::vector<std::string>& inputs, const Trigger& trigger,
              const Ranks& ranks, RunCounts& counts);

  static std::vector<std::string> paths(const std::string& job_output, int rank);

  std::int64_t next_record() const { return next_record_; }
  /// The rank's output, cut back to what the progress covers. It waits for the other ranks.
  File open_output(const RunCounts& counts);

  /// All the rank's records before this one are in `output` and `counts`.
  void advance(std::int64_t next_record, MdfWriter& output, const RunCounts& counts);
  /// Only a complete output gets its own name.
  void finish(bool is_complete, MdfWriter& output, const RunCounts& counts);

  /// This rank's entry in the manifest.
  nlohmann::json entry(const RunCounts& counts) const;
  /// Without the `entries` of all ranks, none is known to be complete.
  void write_manifest(std::vector<nlohmann::json> entries = {}) const;

 private:
  void read(const Sequence& sequence, RunCounts& counts);
  void write(const RunCounts& counts);

  std::string job_output_;
  Ranks ranks_;
  FileLock lock_;
  /// What an earlier try must have had too.
  nlohmann::json setup_;
  std::chrono::duration<double> interval_;
  std::chrono::steady_clock::time_point last_written_;
  std::int64_t next_record_ = 0;
  std::uint64_t output_bytes_ = 0;
  bool is_complete_ = false;
};

}  // namespace winnow
