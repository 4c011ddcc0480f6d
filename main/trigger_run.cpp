#include "main/trigger_run.h"

#include <fmt/core.h>

#include <chrono>
#include <utility>

#include "device/event_model/calo.h"
#include "device/event_model/primary_vertices.h"
#include "device/event_model/seeds.h"
#include "host/mdf/mdf_format.h"
#include "host/system/input_files.h"
#include "host/system/overwriting.h"
#include "host/system/stop.h"
#include "host/system/text.h"
#include "host/system/usage_error.h"
#include "integration/trigger/files_read.h"
#include "main/event_display.h"
#include "main/rank_part.h"
#include "main/rank_results.h"
#include "main/run_options.h"
#include "stream/conveyor.h"
#include "stream/results/reconstruction.h"
#include "stream/results/reports.h"

namespace winnow {
namespace {

constexpr double usual_control_share = 0.01;

/// The reader may go through any amount of damage before it has a batch. Stretches that touch become one.
void note(std::vector<Damage>& list, Damage damage) {
  const bool continues =
      list.size() > InputAccount::most_listed && list.back().file == damage.file && list.back().end == damage.begin;
  if (!continues) return list.push_back(std::move(damage));
  list.back().part = list.back().bytes() + damage.bytes();
  list.back().end = damage.end;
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

struct TriggerRun::Job {
  /// What goes to the files, in the order of the events.
  struct Products {
    std::vector<std::byte> accepted_records;
    Objects objects;
    DumpRows dump_rows;
    /// Each with whether its event was accepted.
    std::vector<std::pair<std::string, bool>> displays;
  };

  RecordBatch records;
  std::int64_t next_record = 0;
  /// What the reader skipped before and between them.
  std::vector<Damage> skipped;
  bool is_served = false;
  Products products;
  BatchCounts batches;
  std::optional<Tally> tally;
  std::optional<Checker> checker;
};

TriggerRun::TriggerRun(const RunSettings& job, Truth truth, std::optional<Ranks> ranks)
    : ranks_(ranks),
      input_paths_(input_files(job.input)),
      settings_(ranks ? settings_of_rank(job, input_paths_, *ranks) : job),
      truth_(truth),
      repetitions_(std::max(static_cast<int>(job.repetitions), 1)),
      reader_(open_reader()),
      geometry_(job.geometry_folder, reader_),
      trigger_(settings_, geometry_),
      counts_(trigger_.sequence),
      checker_(make_checker()) {
  std::vector<std::string> outputs = all_outputs(settings_);
  if (ranks && !job.output_file.empty())
    std::ranges::copy(ResumePoint::paths(job.output_file, ranks->own), std::back_inserter(outputs));
  refuse_clashes(files_read(job), outputs);
  if (!job.dump_folder.empty()) Dump::refuse_other_job(job.dump_folder, ranks ? ranks->count : 0);
  if (is_standard_output(job.output_file))
    throw UsageError("--output-file is standard output, where the tables go; use a named pipe");
  stop_on_signals();
  if (ranks) share_input(job);
  if (!job.server_address.empty()) {
    server_ = connect_to_server(job, trigger_);
    farm_.served_events = 0;
  }
  endpoint_ = open_monitor(job, ranks ? ranks->local : 0, trigger_.sequence);
  open_outputs();
  if (is_leader()) std::ranges::for_each(trigger_.notes, print_problem);
}

MdfReader TriggerRun::open_reader(RecordShare share) {
  fresh_damage_.clear();
  return {input_paths_, [this](Damage damage) { note(fresh_damage_, std::move(damage)); },
          settings_.ignores_checksums ? Checksums::ignore : Checksums::verify, share};
}

/// Until here all ranks have looked at the same first events, and so have chosen the same geometry.
void TriggerRun::share_input(const RunSettings& job) {
  RecordShare share{ranks_->own, ranks_->count};
  if (!job.output_file.empty())
    share.begin = resume_point_.emplace(job, input_paths_, trigger_, *ranks_, counts_).next_record();
  if (job.most_events != 0) share.end = job.most_events;
  reader_ = open_reader(share);
  farm_.ranks = ranks_->count;
}

void TriggerRun::open_outputs() {
  const Sequence& sequence = trigger_.sequence;
  if (!settings_.objects_file.empty()) {
    objects_.emplace(settings_.objects_file, sequence, trigger_.text(), settings_.object_bounds,
                     settings_.control_share.value_or(usual_control_share), settings_.devices.front());
  }
  if (!settings_.dump_folder.empty()) dump_.emplace(settings_.dump_folder, sequence);
  if (is_leader() && !settings_.report_file.empty()) report_ = File::create(settings_.report_file);
  if (is_leader() && !settings_.page_file.empty()) page_.emplace(settings_);
  if (is_leader() && !settings_.saved_configuration_file.empty())
    write_text(settings_.saved_configuration_file, trigger_.text());
  // This comes last, since a rank's output at once takes the place of an earlier one.
  if (!settings_.output_file.empty()) {
    output_format_ = trigger_.output_format(settings_.output_codec);
    output_.emplace(resume_point_ ? resume_point_->open_output(counts_) : File::create(settings_.output_file),
                    sequence.lines, trigger_.text());
  }
}

Throughput TriggerRun::process_input(const std::function<void(const MdfRecord&)>& keep) {
  const Download without_tables = output_ ? Download::for_output : Download::nothing;
  StreamSettings settings = trigger_.settings_for(checker_ || dump_ || objects_ ? Download::tables : without_tables);
  settings.make_digests = settings_.wants_digests();
  Streams streams(trigger_.sequence, trigger_.conditions, settings);
  Throughput throughput{.streams = settings.streams_per_device};

  std::vector<Job> jobs(Conveyor::jobs_in_flight(settings.feeder_count()));
  const auto make_worker = [&](int worker) -> Conveyor::Work {
    const auto make_feeder = [&, worker] { return std::make_shared<Feeder>(streams.of_feeder(worker)); };
    // A client needs no pool as long as its server answers.
    return [&, make_feeder, feeder = server_ ? nullptr : make_feeder()](int number) mutable {
      Job& job = jobs[number];
      start(job);
      if (!server_ || !process_on_server(job)) {
        if (!feeder) feeder = make_feeder();
        process(*feeder, job);
      }
      mdf::seal_records(job.products.accepted_records);
    };
  };
  const auto collect_job = [&](int number) {
    collect(jobs[number]);
    throughput.batches.merge(jobs[number].batches);
    for (const MdfRecord& record : jobs[number].records.records()) {
      if (keep && !record.events().empty()) keep(record);
    }
    if (jobs[number].records.weight() > 1) jobs[number].products = {};
    jobs[number].records.clear();
  };

  const std::int64_t earlier_events = counts_.tally.events;
  const auto begin = std::chrono::steady_clock::now();
  const bool needs_all_events = keep || server_ || settings.download == Download::tables;
  const auto lifetime = needs_all_events ? RecordBatch::Lifetime::batch : RecordBatch::Lifetime::brief;
  Conveyor{[&](int number) { return read(jobs[number], lifetime); }, make_worker, collect_job, request_stop,
           [&](int number) { return jobs[number].records.weight(); }}
      .run(settings.feeder_count());
  progress_.clear();
  counts_.input.bytes_read = reader_.bytes_read();
  throughput.events = (counts_.tally.events - earlier_events) * repetitions_;
  throughput.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - begin).count();
  return throughput;
}

bool TriggerRun::read(Job& job, RecordBatch::Lifetime lifetime) {
  std::int64_t wanted = trigger_.stream_settings.events_per_batch;
  if (settings_.most_events != 0) wanted = std::min(wanted, settings_.most_events - records_read_);
  const std::int64_t count = job.records.find(reader_, wanted, lifetime);
  records_read_ += count;
  job.next_record = reader_.place();
  job.skipped = std::exchange(fresh_damage_, {});
  return count > 0 || !job.skipped.empty();
}

void TriggerRun::start(Job& job) const {
  job.products.accepted_records.clear();
  job.products = {.accepted_records = std::move(job.products.accepted_records)};
  job.batches = {};
  job.tally.emplace(trigger_.sequence);
  job.checker = make_checker();
}

bool TriggerRun::process_on_server(Job& job) const {
  std::vector<IndexedEvent> events;
  while (const IndexedEvent* const event = job.records.next_event()) events.push_back(*event);
  job.records.rewind();
  std::optional<OffloadClient::Answer> answer = server_->process(events);
  job.is_served = answer.has_value();
  if (!answer) return false;
  job.tally = std::move(answer->tally);
  for (std::size_t event = 0; event < events.size(); ++event) {
    if (output_ && answer->is_accepted[event])
      append_accepted_record(job.products.accepted_records, events[event].banks(), events[event].is_verified,
                             answer->trigger_records[event], output_format_.codec);
  }
  return true;
}

void TriggerRun::process(Feeder& feeder, Job& job) const {
  feeder.process(job.records, &*job.tally, repetitions_, [&](const EventResult& result) { add_products(result, job); });
  job.batches = feeder.take_counts();
}

void TriggerRun::add_products(const EventResult& result, Job& job) const {
  Job::Products& products = job.products;
  const bool is_accepted = result.state.is_accepted();
  if (output_ && is_accepted)
    append_accepted_record(products.accepted_records, judged_event(result.event.banks(), result), output_format_);
  if (objects_ && is_accepted) products.objects.append(Objects::of(result, objects_->columns()));
  if (!dump_ && !checker_) return;

  const ReconstructedEvent reconstructed = collect_reconstruction(result);
  if (dump_) dump_->append_to(products.dump_rows, result, reconstructed);
  if (page_ && (products.displays.empty() || (is_accepted && !products.displays.back().second)))
    products.displays.emplace_back(event_display(result, reconstructed), is_accepted);
  if (!checker_ || result.state.has_fault(Outcome::unfit_geometry)) return;
  try {
    job.checker->add(result.event.banks(), reconstructed, result.conditions,
                     result.state.has(trigger_.sequence.event_cut));
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("{}: {}", job.records.record_of(result.event).origin(), error.what()));
  }
}

void TriggerRun::collect(Job& job) {
  for (const std::vector<Damage>* const list : {&std::as_const(job.skipped), &job.records.damage()}) {
    if (!list->empty()) progress_.clear();
    for (const Damage& damage : *list) counts_.input.add(damage);
  }
  Tally& tally = counts_.tally;
  tally.merge(*job.tally);
  if (job.is_served) *farm_.served_events += job.tally->events;
  if (endpoint_) endpoint_->show(tally, counts_.input.bytes_skipped);
  if (progress_.is_terminal()) {
    progress_.show(tally.events, [&] {
      return fmt::format("{} events read, {} accepted, {} flagged", tally.events, tally.accepted, tally.flagged);
    });
  }
  if (checker_) checker_->merge(*job.checker);
  if (output_) output_->write(job.products.accepted_records);
  if (objects_) objects_->add(job.products.objects);
  if (dump_) dump_->write(job.products.dump_rows);
  for (auto& [display, is_accepted] : job.products.displays) page_->offer(std::move(display), is_accepted);
  if (resume_point_) resume_point_->advance(job.next_record, *output_, counts_);
}

/// Returns the files of events that stay under a partial name.
std::vector<std::string> TriggerRun::close_outputs() {
  std::vector<std::string> paths;
  // This one may still refuse, and nothing is replaced then.
  if (objects_) paths.push_back(objects_->close());
  if (resume_point_) {
    resume_point_->finish(!is_stop_requested(), *output_, counts_);
  } else if (output_) {
    paths.push_back(output_->close());
  }
  if (dump_) dump_->close();
  std::erase(paths, settings_.output_file);
  std::erase(paths, settings_.objects_file);
  return paths;
}

int TriggerRun::finish(Throughput throughput) {
  const std::vector<std::string> partial_paths = close_outputs();
  farm_.stopping_signal = stopping_signal();
  if (server_) farm_.server_failure = server_->last_failure();
  if (ranks_) gather_results(*ranks_, trigger_.sequence, {counts_, farm_, throughput, checker_, resume_point_});
  if (!is_leader()) return exit_status::done;

  const Report report{settings_,
                      trigger_.stream_settings,
                      trigger_.device,
                      trigger_.sequence,
                      counts_.tally,
                      throughput,
                      counts_.input,
                      farm_,
                      settings_.wants_digests() ? trigger_.key() : 0,
                      trigger_.notes,
                      checker_ ? checker_->warnings() : std::vector<std::string>{}};
  const std::string json = settings_.wants_digests() ? report.json(checker_ ? checker_->json() : "") : "";
  if (page_) page_->write(json);
  if (report_) {
    report_->write(std::as_bytes(std::span{json}));
    report_->close(File::IfStopped::spare_earlier);
  }

  report.print();
  if (checker_) fmt::print("\n{}", checker_->tables());
  for (const std::string& warning : report.warnings()) print_problem(warning);
  if (!partial_paths.empty()) print_problem("the events so far are in " + joined(partial_paths));
  if (farm_.stopping_signal != 0) return exit_status::stopped + farm_.stopping_signal;
  return counts_.input.stretches_skipped > 0 || counts_.tally.flagged > 0 ? exit_status::done_with_damage
                                                                          : exit_status::done;
}

std::optional<Checker> TriggerRun::make_checker() const {
  if (truth_ == Truth::ignore) return std::nullopt;
  const Sequence& sequence = trigger_.sequence;
  return Checker({.velo_tracks = sequence.makes<VeloStates>(),
                  .upstream_tracks = sequence.makes<UpstreamTracks>(),
                  .seeds = sequence.makes<ScifiSeeds>(),
                  .long_tracks = sequence.makes<LongTracks>(),
                  .downstream_tracks = sequence.makes<DownstreamTracks>(),
                  .primary_vertices = sequence.makes<PrimaryVertices>(),
                  .muon_ids = sequence.makes<MuonIds>(),
                  .electron_ids = sequence.makes<ElectronIds>(),
                  .photons = sequence.makes<Photons>(),
                  .lines = sequence.lines});
}

}  // namespace winnow
