#include "main/trigger_run.h"

#include <fmt/core.h>

#include <chrono>
#include <utility>

#include "device/event_model/calo.h"
#include "device/event_model/primary_vertices.h"
#include "device/event_model/seeds.h"
#include "host/input_files.h"
#include "host/stop.h"
#include "host/usage_error.h"
#include "input/parameters.h"
#include "main/event_display.h"
#include "main/overwriting.h"
#include "main/rank_part.h"
#include "main/rank_results.h"
#include "main/run_options.h"
#include "stream/conveyor.h"
#include "stream/reconstruction.h"
#include "stream/reports.h"

namespace winnow {
namespace {

/// A batch ends early when its records reach this size, so that huge records cannot fill the host's memory.
constexpr std::size_t most_batch_bytes = std::size_t{1} << 30;
constexpr double usual_control_share = 0.01;

/// The reader may go through any amount of damage before it has a batch. Stretches that touch become one.
void note(std::vector<Damage>& list, Damage damage) {
  const bool continues =
      list.size() > InputAccount::most_listed && list.back().file == damage.file && list.back().end == damage.begin;
  if (!continues) return list.push_back(std::move(damage));
  list.back().part = list.back().bytes() + damage.bytes();
  list.back().end = damage.end;
}

std::vector<std::string> all_inputs(const RunSettings& settings, std::vector<std::string> paths) {
  // The first may be a list of the events' files.
  paths.insert(paths.end(), {settings.input, settings.overlay_file, settings.configuration_file});
  for (const auto& more : {files_in(settings.geometry_folder, ".bin"), parameter_files_in(settings.parameter_folder)}) {
    paths.insert(paths.end(), more.begin(), more.end());
  }
  return paths;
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

struct TriggerRun::Batch {
  /// What goes to the files for one event.
  struct Products {
    std::vector<std::byte> accepted_record;
    Objects objects;
    DumpRows dump_rows;
    std::string display;
    bool is_accepted;
  };

  std::vector<MdfRecord> records;
  std::int64_t next_record = 0;
  std::vector<const MdfRecord*> record_of_event;
  std::vector<Damage> damage;
  bool is_served = false;
  std::vector<Products> products;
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
  refuse_clashes(all_inputs(job, input_paths_), outputs);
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
                     settings_.control_share.value_or(usual_control_share), static_cast<int>(settings_.device));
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

Throughput TriggerRun::process_input(std::vector<MdfRecord>* kept) {
  StreamSettings stream_settings = trigger_.stream_settings;
  stream_settings.make_digests = settings_.wants_digests();
  stream_settings.download_tables = checker_ || dump_ || objects_;
  stream_settings.download_reports = output_.has_value();

  std::vector<Batch> batches(Conveyor::jobs_in_flight(trigger_.stream_count));
  const auto make_worker = [&]() -> Conveyor::Work {
    open_device(static_cast<int>(settings_.device));
    const auto make_stream = [&] {
      return std::make_shared<Stream>(trigger_.sequence, trigger_.conditions, stream_settings);
    };
    // A client needs no pool as long as its server answers.
    return [&, make_stream, stream = server_ ? nullptr : make_stream()](int job) mutable {
      const std::vector<RawEvent> events = unpack(batches[job]);
      if (server_ && process_on_server(events, batches[job])) return;
      if (!stream) stream = make_stream();
      process(*stream, events, batches[job]);
    };
  };
  const auto collect_job = [&](int job) {
    collect(batches[job]);
    if (kept != nullptr) std::move(batches[job].records.begin(), batches[job].records.end(), std::back_inserter(*kept));
  };

  const std::int64_t earlier_events = counts_.tally.events;
  const auto start = std::chrono::steady_clock::now();
  Conveyor{[&](int job) { return read(batches[job]); }, make_worker, collect_job, request_stop}.run(
      trigger_.stream_count);
  progress_.clear();
  counts_.input.bytes_read = reader_.bytes_read();
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  return {.events = (counts_.tally.events - earlier_events) * repetitions_,
          .seconds = elapsed.count(),
          .streams = trigger_.stream_count};
}

bool TriggerRun::read(Batch& batch) {
  std::int64_t wanted = trigger_.stream_settings.events_per_batch;
  if (settings_.most_events != 0) wanted = std::min(wanted, settings_.most_events - records_read_);
  batch.records.resize(wanted);

  std::int64_t count = 0;
  std::size_t bytes = 0;
  while (count < wanted && bytes < most_batch_bytes && reader_.next(batch.records[count])) {
    bytes += batch.records[count++].memory_bytes();
  }
  batch.records.resize(count);
  records_read_ += count;
  batch.next_record = reader_.place();
  batch.damage = std::exchange(fresh_damage_, {});
  return count > 0 || !batch.damage.empty();
}

std::vector<RawEvent> TriggerRun::unpack(Batch& batch) const {
  MdfRecord::verify_together(batch.records);
  std::vector<RawEvent> events;
  batch.record_of_event.clear();
  for (MdfRecord& record : batch.records) {
    try {
      record.unpack();
    } catch (const DamagedRecord& error) {
      batch.damage.push_back(error.damage);
    }
    events.insert(events.end(), record.events().begin(), record.events().end());
    batch.record_of_event.resize(events.size(), &record);
  }
  batch.products.assign(events.size(), {});
  batch.tally.emplace(trigger_.sequence);
  batch.checker = make_checker();
  return events;
}

bool TriggerRun::process_on_server(std::span<const RawEvent> events, Batch& batch) const {
  std::optional<OffloadClient::Answer> answer = server_->process(events);
  batch.is_served = answer.has_value();
  if (!answer) return false;
  batch.tally = std::move(answer->tally);
  for (std::size_t event = 0; event < events.size(); ++event) {
    if (output_ && answer->is_accepted[event])
      append_accepted_record(batch.products[event].accepted_record, events[event], answer->trigger_records[event],
                             output_format_.codec);
  }
  return true;
}

void TriggerRun::process(Stream& stream, std::span<const RawEvent> events, Batch& batch) const {
  stream.process(events, repetitions_, [&](int event, const EventResult& result) {
    Batch::Products& products = batch.products[event];
    const EventState state = with_error_line(result.state);
    batch.tally->add(result);
    products.is_accepted = is_accepted(state);
    if (output_ && products.is_accepted) {
      append_accepted_record(products.accepted_record, judged_event(events[event], result), output_format_);
    }
    if (objects_ && products.is_accepted) products.objects = Objects::of(result, objects_->columns());
    if (!dump_ && !checker_) return;

    const ReconstructedEvent reconstructed = collect_reconstruction(result);
    if (dump_) products.dump_rows = dump_->rows(result, reconstructed);
    if (page_ && (event == 0 || products.is_accepted)) {
      products.display = event_display(result, reconstructed);
    }
    if (checker_ && !state.has_fault(Outcome::unfit_geometry)) {
      try {
        batch.checker->add(events[event], reconstructed, result.conditions, state.has(trigger_.sequence.event_cut));
      } catch (const std::runtime_error& error) {
        throw std::runtime_error(fmt::format("{}: {}", batch.record_of_event[event]->origin(), error.what()));
      }
    }
  });
}

void TriggerRun::collect(Batch& batch) {
  if (!batch.damage.empty()) progress_.clear();
  for (const Damage& damage : batch.damage) counts_.input.add(damage);
  Tally& tally = counts_.tally;
  tally.merge(*batch.tally);
  if (batch.is_served) *farm_.served_events += batch.tally->events;
  if (endpoint_) endpoint_->show(tally, counts_.input.bytes_skipped);
  if (progress_.is_terminal()) {
    progress_.show(tally.events, [&] {
      return fmt::format("{} events read, {} accepted, {} flagged", tally.events, tally.accepted, tally.flagged);
    });
  }
  if (checker_) checker_->merge(*batch.checker);
  for (Batch::Products& products : batch.products) {
    if (output_) output_->write(products.accepted_record);
    if (objects_ && products.is_accepted) objects_->add(products.objects);
    if (dump_) dump_->write(products.dump_rows);
    if (page_) page_->offer(std::move(products.display), products.is_accepted);
  }
  if (resume_point_) resume_point_->advance(batch.next_record, *output_, counts_);
}

void TriggerRun::close_outputs() {
  if (resume_point_) {
    resume_point_->finish(!is_stop_requested(), *output_, counts_);
  } else if (output_) {
    output_->close();
  }
  if (objects_) objects_->close();
  if (dump_) dump_->close();
}

int TriggerRun::finish(Throughput throughput) {
  close_outputs();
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
                      settings_.wants_digests() ? trigger_.key() : 0};
  const std::string json = settings_.wants_digests() ? report.json(checker_ ? checker_->json() : "") : "";
  if (page_) page_->write(json);
  if (report_) {
    report_->write(std::as_bytes(std::span{json}));
    report_->close();
  }

  report.print();
  if (checker_) fmt::print("\n{}", checker_->tables());
  for (const std::string& warning : report.warnings()) print_problem(warning);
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
