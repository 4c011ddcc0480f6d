// One pass over the input, with everything that the user asked to get from it.
#pragma once

#include <optional>

#include "checker/checker.h"
#include "host/mdf_output.h"
#include "host/mdf_reader.h"
#include "integration/run_geometry.h"
#include "integration/trigger.h"
#include "main/check_page.h"
#include "main/dump.h"
#include "main/progress.h"
#include "main/report.h"
#include "stream/object_file.h"
#include "stream/stream.h"

namespace winnow {

enum class Truth { ignore, compare };

class TriggerRun {
 public:
  /// Opens every file, so that a mistake shows before any work is done.
  TriggerRun(const RunSettings& settings, Truth truth);

  const Trigger& trigger() const { return trigger_; }

  /// Runs the trigger over all the input. With `kept`, the records end up there.
  Throughput process_input(std::vector<MdfRecord>* kept = nullptr);

  /// Closes the files, prints the results, and returns the exit status.
  int finish(const Throughput& throughput);

 private:
  struct Batch;

  bool read(Batch& batch);
  void process(Stream& stream, Batch& batch) const;
  void collect(Batch& batch);
  std::optional<Checker> make_checker() const;
  void open_outputs();

  RunSettings settings_;
  Truth truth_;
  int repetitions_;
  /// Found by the reader since the last batch.
  std::vector<Damage> fresh_damage_;
  std::vector<std::string> input_paths_;
  MdfReader reader_;
  std::int64_t records_read_ = 0;
  RunGeometry geometry_;
  Trigger trigger_;

  InputAccount input_;
  Progress progress_;
  Tally tally_;
  OutputFormat output_format_{};
  std::optional<Checker> checker_;
  std::optional<MdfWriter> output_;
  std::optional<ObjectWriter> objects_;
  std::optional<Dump> dump_;
  std::optional<File> report_;
  std::optional<CheckPage> page_;
};

}  // namespace winnow
