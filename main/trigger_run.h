// One pass over the input, with everything that the user asked to get from it.
#pragma once

#include <optional>

#include "checker/checker.h"
#include "host/mdf/mdf_reader.h"
#include "host/reports/mdf_output.h"
#include "integration/offload/offload.h"
#include "integration/trigger/run_geometry.h"
#include "integration/trigger/trigger.h"
#include "main/check_page.h"
#include "main/dump.h"
#include "main/progress.h"
#include "main/report.h"
#include "main/resume_point.h"
#include "stream/feeder.h"
#include "stream/objects/object_file.h"

namespace winnow {

enum class Truth { ignore, compare };

class TriggerRun {
 public:
  /// Opens every file, so that a mistake shows before any work is done.
  TriggerRun(const RunSettings& job, Truth truth, std::optional<Ranks> ranks = std::nullopt);

  const Trigger& trigger() const { return trigger_; }

  /// Runs the trigger over all the input. `keep` gets each sound record, in order.
  Throughput process_input(const std::function<void(const MdfRecord&)>& keep = {});

  /// Closes the files, prints the results, and returns the exit status. Rank 0 does the last two for all.
  int finish(Throughput throughput);

 private:
  struct Job;

  bool read(Job& job, RecordBatch::Lifetime lifetime);
  void start(Job& job) const;
  bool process_on_server(Job& job) const;
  void process(Feeder& feeder, Job& job) const;
  void add_products(const EventResult& result, Job& job) const;
  void collect(Job& job);
  std::optional<Checker> make_checker() const;
  MdfReader open_reader(RecordShare share = {});
  void share_input(const RunSettings& job);
  void open_outputs();
  std::vector<std::string> close_outputs();
  bool is_leader() const { return !ranks_ || ranks_->own == 0; }

  std::optional<Ranks> ranks_;
  std::vector<std::string> input_paths_;
  RunSettings settings_;
  Truth truth_;
  int repetitions_;
  /// Found by the reader since the last batch.
  std::vector<Damage> fresh_damage_;
  MdfReader reader_;
  std::int64_t records_read_ = 0;
  RunGeometry geometry_;
  Trigger trigger_;

  Progress progress_;
  RunCounts counts_;
  FarmAccount farm_;
  std::optional<ResumePoint> resume_point_;
  std::unique_ptr<OffloadClient> server_;
  std::unique_ptr<Endpoint> endpoint_;
  OutputFormat output_format_{};
  std::optional<Checker> checker_;
  std::optional<MdfWriter> output_;
  std::optional<ObjectWriter> objects_;
  std::optional<Dump> dump_;
  std::optional<File> report_;
  std::optional<CheckPage> page_;
};

}  // namespace winnow
