#include "integration/job/trigger_run.h"

#include <chrono>
#include <cmath>
#include <utility>

#include "host/system/input_files.h"
#include "host/system/overwriting.h"
#include "host/system/stop.h"
#include "host/system/usage_error.h"
#include "integration/farm/rank_part.h"
#include "integration/farm/rank_results.h"
#include "integration/trigger/files_read.h"

namespace winnow {
namespace {

std::vector<std::string> checked_inputs(const RunSettings& settings, Task task) {
  check_settings(settings, task);
  return input_files(settings.input);
}

std::vector<std::string> all_outputs(const RunSettings& settings) {
  std::vector<std::string> paths{settings.output_file, settings.report_file, settings.page_file,
                                 settings.saved_configuration_file, settings.objects_file};
  if (!settings.output_file.empty())
    std::ranges::copy(MdfWriter::paths_beside(settings.output_file), std::back_inserter(paths));
  if (!settings.dump_folder.empty()) std::ranges::copy(Dump::paths_in(settings.dump_folder), std::back_inserter(paths));
  return paths;
}

}  // namespace

TriggerRun::TriggerRun(const RunSettings& settings, Task task, Notices notices, std::optional<Ranks> ranks)
    : task_(task),
      notices_(std::move(notices)),
      ranks_(ranks),
      input_paths_(checked_inputs(settings, task)),
      settings_(ranks ? settings_of_rank(settings, input_paths_, *ranks) : settings),
      source_(input_paths_, checksums(), [this](const Damage& damage) { counts_.input.add(damage, notices_.damage); }),
      geometry_(settings.geometry_folder, source_.reader()),
      trigger_(settings_, geometry_),
      sample_kind_(kind_of_sample(source_.reader(), input_paths_)),
      counts_(trigger_.sequence) {
  std::vector<std::string> outputs = all_outputs(settings_);
  if (ranks && !settings.output_file.empty())
    std::ranges::copy(ResumePoint::paths(settings.output_file, ranks->own), std::back_inserter(outputs));
  refuse_clashes(files_read(settings), outputs);
  if (!settings.dump_folder.empty()) Dump::refuse_other_job(settings.dump_folder, ranks ? ranks->count : 0);
  if (is_standard_output(settings.output_file))
    throw UsageError("--output-file is standard output, where the tables go; use a named pipe");
  if (task == Task::check) check_.emplace(settings_, geometry_, trigger_.sequence);
  notices_.start();
  if (ranks) share_input(settings);
  if (!settings.server_address.empty()) server_ = connect_to_server(settings, trigger_);
  endpoint_ = open_monitor(settings.monitor_address, ranks ? ranks->local : 0, trigger_.sequence, notices_.note);
  open_outputs();
  list_sinks();
  if (is_leader()) std::ranges::for_each(trigger_.notes, notices_.note);
}

/// Until here all ranks have looked at the same first events, and so have chosen the same geometry.
void TriggerRun::share_input(const RunSettings& whole) {
  RecordShare share{ranks_->own, ranks_->count};
  if (!whole.output_file.empty())
    share.begin = resume_point_.emplace(whole, input_paths_, trigger_, *ranks_, counts_).next_record();
  if (whole.max_events != 0) share.end = whole.max_events;
  source_.reopen(input_paths_, checksums(), share);
  farm_.ranks = ranks_->count;
}

void TriggerRun::open_outputs() {
  if (!settings_.objects_file.empty()) objects_.emplace(settings_, trigger_);
  if (!settings_.dump_folder.empty()) dump_.emplace(settings_.dump_folder, trigger_.sequence);
  if (is_leader() && !settings_.report_file.empty()) report_ = File::create(settings_.report_file);
  if (is_leader() && !settings_.page_file.empty()) page_.emplace(settings_);
  if (is_leader() && !settings_.saved_configuration_file.empty())
    write_text(settings_.saved_configuration_file, trigger_.text());
  // This comes last, since a rank's output at once takes the place of an earlier one.
  if (!settings_.output_file.empty()) {
    output_.emplace(resume_point_ ? resume_point_->open_output(counts_) : File::create(settings_.output_file), trigger_,
                    settings_.output_codec);
  }
}

std::int64_t TriggerRun::expected_events() const {
  const double share = source_.share_handed_in();
  const std::int64_t in_input = share > 0 ? std::llround(static_cast<double>(tally().events) / share) : 0;
  const std::int64_t wanted = settings_.max_events / farm_.ranks;
  return wanted == 0 || in_input == 0 ? wanted + in_input : std::min(wanted, in_input);
}

void TriggerRun::list_sinks() {
  const auto after_each_slice = [&](std::function<void(Slice&)> action, bool reads_records = false) {
    add_sink(*slice_sinks_.emplace_back(std::make_unique<SliceSink>(std::move(action), reads_records)));
  };
  if (endpoint_) after_each_slice([this](Slice& /*slice*/) { endpoint_->show(tally(), counts_.input.bytes_skipped); });
  after_each_slice([this](Slice& /*slice*/) {
    notices_.progress({tally().events, tally().accepted, tally().flagged, expected_events()});
  });
  if (check_) add_sink(*check_);
  if (output_) add_sink(*output_);
  if (objects_) add_sink(*objects_);
  if (dump_) add_sink(*dump_);
  if (page_) add_sink(*page_);
  // It must follow the output, whose records it vouches for.
  if (resume_point_) {
    after_each_slice(
        [this](Slice& /*slice*/) { resume_point_->advance(source_.next_record(), output_->writer(), counts_); });
  }
  if (task_ == Task::bench) {
    const auto keep_records = [&sample = sample_.emplace()](Slice& slice) {
      for (const MdfRecord& record : slice.records()) {
        if (!record.events().empty()) sample.add(record);
      }
    };
    after_each_slice(keep_records, /*reads_records=*/true);
  }
}

std::int64_t TriggerRun::process(std::int64_t records) {
  if (!job_) {
    job_.emplace(
        source_, trigger_, sinks_,
        JobOptions{.repetitions = repetitions(), .makes_digests = settings_.wants_digests(), .server = server_.get()});
  }
  const std::int64_t earlier_records = source_.records_found();
  const std::int64_t earlier_events = tally().events;
  source_.pause_after(settings_.max_events == 0 ? records : std::min(records, settings_.max_events - earlier_records));
  const auto begin = std::chrono::steady_clock::now();
  job_->run(counts_.tally);
  throughput_.seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - begin).count();
  throughput_.events += (tally().events - earlier_events) * repetitions();
  return source_.records_found() - earlier_records;
}

void TriggerRun::measure_speed() {
  if (sample_->events().empty() || is_stop_requested()) return;
  throughput_.benchmark = run_benchmark(trigger_, settings_, *sample_);
  if (!throughput_.benchmark) return;
  throughput_.events = throughput_.benchmark->events;
  throughput_.seconds = throughput_.benchmark->seconds;
}

/// Returns the files of events that stay under a partial name.
std::vector<std::string> TriggerRun::close_outputs() {
  std::vector<std::string> paths;
  // This one may still refuse, and nothing is replaced then.
  if (objects_) paths.push_back(objects_->close());
  if (resume_point_) {
    resume_point_->finish(!is_stop_requested(), output_->writer(), counts_);
  } else if (output_) {
    paths.push_back(output_->writer().close());
  }
  if (dump_) dump_->close();
  std::erase(paths, settings_.output_file);
  std::erase(paths, settings_.objects_file);
  return paths;
}

std::optional<Report> TriggerRun::finish() {
  const JobCounts done = job_ ? job_->counts() : JobCounts{};
  // A benchmark needs the room of the job's pools.
  job_.reset();
  counts_.input.bytes_read = source_.reader().bytes_read();
  throughput_.streams = trigger_.stream_settings.streams_per_device;
  throughput_.batches = done.batches;
  if (sample_) measure_speed();

  std::vector<std::string> partial_paths = close_outputs();
  farm_.stopping_signal = stopping_signal();
  if (server_) {
    farm_.served_events = done.served_events;
    farm_.server_failure = server_->last_failure();
  }
  Checker* const checker = check_ ? &check_->checker() : nullptr;
  if (ranks_) gather_results(*ranks_, trigger_.sequence, {counts_, farm_, throughput_, checker, resume_point_});
  if (!is_leader()) return std::nullopt;

  Report report{settings_,     trigger_, counts_.tally, throughput_,
                counts_.input, farm_,    checker,       std::move(partial_paths),
                sample_kind_};
  const std::string json = page_ || report_ ? report.json() : "";
  if (page_) page_->write(json);
  if (report_) {
    report_->write(std::as_bytes(std::span{json}));
    report_->close(File::IfStopped::spare_earlier);
  }
  return report;
}

}  // namespace winnow
