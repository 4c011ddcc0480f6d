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
  std::vector<Damage> damage;
  std::vector<Products> products;
  std::optional<Tally> tally;
  std::optional<Checker> checker;
};

TriggerRun::TriggerRun(const RunSettings& settings, Truth truth)
    : settings_(settings),
      truth_(truth),
      repetitions_(std::max(static_cast<int>(settings.repetitions), 1)),
      input_paths_(input_files(settings.input)),
      reader_(
          input_paths_, [this](Damage damage) { note(fresh_damage_, std::move(damage)); },
          settings.ignores_checksums ? Checksums::ignore : Checksums::verify),
      geometry_(settings.geometry_folder, reader_),
      trigger_(settings, geometry_),
      tally_(trigger_.sequence),
      checker_(make_checker()) {
  refuse_clashes(all_inputs(settings, input_paths_), all_outputs(settings));
  if (is_standard_output(settings.output_file))
    throw UsageError("--output-file is standard output, where the tables go; use a named pipe");
  stop_on_signals();
  open_outputs();
}

void TriggerRun::open_outputs() {
  const Sequence& sequence = trigger_.sequence;
  if (!settings_.objects_file.empty()) {
    objects_.emplace(settings_.objects_file, sequence, trigger_.text(), settings_.object_bounds,
                     settings_.control_share.value_or(usual_control_share), static_cast<int>(settings_.device));
  }
  if (!settings_.dump_folder.empty()) dump_.emplace(settings_.dump_folder, sequence);
  if (!settings_.output_file.empty()) {
    output_format_ = {sequence.lines, routing_bits_of(sequence.lines, trigger_.routing_rules), trigger_.key(),
                      trigger_.has_system_bits, settings_.output_codec};
    output_.emplace(settings_.output_file, sequence.lines, trigger_.text());
  }
  if (!settings_.report_file.empty()) report_ = File::create(settings_.report_file);
  if (!settings_.page_file.empty()) page_.emplace(settings_);
  if (!settings_.saved_configuration_file.empty()) write_text(settings_.saved_configuration_file, trigger_.text());
}

Throughput TriggerRun::process_input(std::vector<MdfRecord>* kept) {
  StreamSettings stream_settings = trigger_.stream_settings;
  stream_settings.make_digests = report_ || page_;
  stream_settings.download_tables = checker_ || dump_ || objects_;
  stream_settings.download_reports = output_.has_value();

  std::vector<Batch> batches(Conveyor::jobs_in_flight(trigger_.stream_count));
  const auto make_worker = [&]() -> Conveyor::Work {
    open_device(static_cast<int>(settings_.device));
    const auto stream = std::make_shared<Stream>(trigger_.sequence, trigger_.conditions, stream_settings);
    return [&, stream](int job) { process(*stream, batches[job]); };
  };
  const auto collect_job = [&](int job) {
    collect(batches[job]);
    if (kept != nullptr) std::move(batches[job].records.begin(), batches[job].records.end(), std::back_inserter(*kept));
  };

  const auto start = std::chrono::steady_clock::now();
  Conveyor{[&](int job) { return read(batches[job]); }, make_worker, collect_job, request_stop}.run(
      trigger_.stream_count);
  progress_.clear();
  input_.bytes_read = reader_.bytes_read();
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  return {.events = tally_.events * repetitions_, .seconds = elapsed.count(), .streams = trigger_.stream_count};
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
  batch.damage = std::exchange(fresh_damage_, {});
  return count > 0 || !batch.damage.empty();
}

void TriggerRun::process(Stream& stream, Batch& batch) const {
  MdfRecord::verify_together(batch.records);
  std::vector<RawEvent> events;
  std::vector<const MdfRecord*> record_of_event;
  for (MdfRecord& record : batch.records) {
    try {
      record.unpack();
    } catch (const DamagedRecord& error) {
      batch.damage.push_back(error.damage);
    }
    events.insert(events.end(), record.events().begin(), record.events().end());
    record_of_event.resize(events.size(), &record);
  }
  batch.products.assign(events.size(), {});
  batch.tally.emplace(trigger_.sequence);
  batch.checker = make_checker();

  stream.process(events, repetitions_, [&](int event, const EventResult& result) {
    Batch::Products& products = batch.products[event];
    const EventState state = with_error_line(result.state);
    batch.tally->add(result);
    products.is_accepted = is_accepted(state);
    if (output_ && products.is_accepted) {
      append_accepted_record(products.accepted_record,
                             {events[event], state, collect_selections(result), result.table<LuminosityCounters>()},
                             output_format_);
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
        throw std::runtime_error(fmt::format("{}: {}", record_of_event[event]->origin(), error.what()));
      }
    }
  });
}

void TriggerRun::collect(Batch& batch) {
  if (!batch.damage.empty()) progress_.clear();
  for (const Damage& damage : batch.damage) input_.add(damage);
  tally_.merge(*batch.tally);
  if (progress_.is_terminal()) {
    progress_.show(tally_.events, [&] {
      return fmt::format("{} events read, {} accepted, {} flagged", tally_.events, tally_.accepted, tally_.flagged);
    });
  }
  if (checker_) checker_->merge(*batch.checker);
  for (Batch::Products& products : batch.products) {
    if (output_) output_->write(products.accepted_record);
    if (objects_ && products.is_accepted) objects_->add(products.objects);
    if (dump_) dump_->write(products.dump_rows);
    if (page_) page_->offer(std::move(products.display), products.is_accepted);
  }
}

int TriggerRun::finish(const Throughput& throughput) {
  if (output_) output_->close();
  if (objects_) objects_->close();
  if (dump_) dump_->close();
  const Report report{
      trigger_.device, trigger_.sequence, tally_, throughput, input_, report_ || page_ ? trigger_.key() : 0};
  const std::string json = report_ || page_ ? report.json(checker_ ? checker_->json() : "") : "";
  if (page_) page_->write(json);
  if (report_) {
    report_->write(std::as_bytes(std::span{json}));
    report_->close();
  }

  report.print();
  if (checker_) fmt::print("\n{}", checker_->tables());
  for (const std::string& warning : report.warnings()) print_problem(warning);
  return input_.stretches_skipped > 0 || tally_.flagged > 0 ? exit_status::done_with_damage : exit_status::done;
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
