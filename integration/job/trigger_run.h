// The job of `run`, `check` and `bench`, with the source and the sinks that the settings ask for.
#pragma once

#include <optional>

#include "integration/benchmark/sample.h"
#include "integration/farm/resume_point.h"
#include "integration/job/job.h"
#include "integration/job/mdf_source.h"
#include "integration/job/notices.h"
#include "integration/job/report/report.h"
#include "integration/job/sinks/accepted_events.h"
#include "integration/job/sinks/dump.h"
#include "integration/job/sinks/saved_objects.h"
#include "integration/job/sinks/truth_check.h"
#include "integration/offload/offload.h"

namespace winnow {

class TriggerRun {
 public:
  /// Checks the settings and opens every file, so that a mistake shows before any work is done.
  TriggerRun(const RunSettings& settings, Task task, Notices notices, std::optional<Ranks> ranks = std::nullopt);

  const Trigger& trigger() const { return trigger_; }
  const Tally& tally() const { return counts_.tally; }

  /// Adds a sink of the caller's, before the first `process`.
  void add_sink(Sink& sink) { sinks_.push_back(&sink); }

  /// Runs the trigger over the next records, and returns their number. Fewer than were asked for mean that the input
  /// has ended, or that a stop was requested.
  std::int64_t process(std::int64_t records = MdfSource::all_records);

  /// Measures the speed if that is the task, and closes the files. The report refers to this run. Of several ranks,
  /// only rank 0 gets it.
  std::optional<Report> finish();

 private:
  Checksums checksums() const { return settings_.ignores_checksums ? Checksums::ignore : Checksums::verify; }
  int repetitions() const { return task_ == Task::bench ? 1 : std::max(static_cast<int>(settings_.repetitions), 1); }
  bool is_leader() const { return !ranks_ || ranks_->own == 0; }
  void share_input(const RunSettings& whole);
  void open_outputs();
  std::int64_t expected_events() const;
  void list_sinks();
  void measure_speed();
  std::vector<std::string> close_outputs();

  Task task_;
  Notices notices_;
  std::optional<Ranks> ranks_;
  std::vector<std::string> input_paths_;
  RunSettings settings_;
  MdfSource source_;
  RunGeometry geometry_;
  Trigger trigger_;
  SampleKind sample_kind_;

  RunCounts counts_;
  Throughput throughput_{};
  FarmAccount farm_;
  std::optional<ResumePoint> resume_point_;
  std::unique_ptr<OffloadClient> server_;
  std::unique_ptr<Endpoint> endpoint_;
  std::optional<File> report_;
  std::optional<Sample> sample_;

  std::optional<TruthCheck> check_;
  std::optional<AcceptedEvents> output_;
  std::optional<SavedObjects> objects_;
  std::optional<Dump> dump_;
  std::optional<PageSink> page_;
  std::vector<std::unique_ptr<SliceSink>> slice_sinks_;
  std::vector<Sink*> sinks_;
  std::optional<Job> job_;
};

}  // namespace winnow
