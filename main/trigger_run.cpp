#include "main/trigger_run.h"

#include <fmt/core.h>

#include <chrono>

#include "device/event_model/primary_vertices.h"
#include "device/event_model/seeds.h"
#include "host/input_files.h"
#include "host/usage_error.h"
#include "input/parameters.h"
#include "main/event_display.h"
#include "main/overwriting.h"
#include "stream/conveyor.h"
#include "stream/reconstruction.h"

namespace winnow {
namespace {

/// A batch ends early when its records reach this size, so that huge records cannot fill the host's memory.
constexpr std::size_t most_batch_bytes = std::size_t{1} << 30;

}  // namespace

struct TriggerRun::Batch {
  /// What goes to the files for one event.
  struct Products {
    std::vector<std::byte> accepted_record;
    DumpRows dump_rows;
    std::string display;
    bool is_accepted;
  };

  std::vector<MdfRecord> records;
  std::vector<std::string> damage;
  std::vector<Products> products;
  std::optional<Tally> tally;
  std::optional<Checker> checker;
};

TriggerRun::TriggerRun(const RunSettings& settings, Truth truth)
    : settings_(settings),
      truth_(truth),
      repetitions_(std::max(static_cast<int>(settings.repetitions), 1)),
      input_paths_(input_files(settings.input)),
      reader_(input_paths_, [this](const std::string& message) { report_damage(message); }),
      geometry_(settings.geometry_folder, reader_),
      trigger_(settings, geometry_.files()),
      tally_(trigger_.sequence),
      checker_(make_checker()) {
  for (const std::string& output : {settings.output_file, settings.report_file, settings.page_file}) {
    refuse_to_overwrite(input_paths_, output);
    refuse_to_overwrite({settings.input, settings.overlay_file}, output);  // the first may be a list of the others
    refuse_to_overwrite(files_in(settings.geometry_folder, ".bin"), output);
    refuse_to_overwrite(parameter_files_in(settings.parameter_folder), output);
  }
  if (!settings.dump_folder.empty()) dump_.emplace(settings.dump_folder, trigger_.sequence, *trigger_.conditions);
  if (!settings.output_file.empty()) output_.emplace(settings.output_file, trigger_.sequence.lines);
  if (is_same_file(settings.output_file, settings.report_file)) {
    throw UsageError("--output-file and --report name the same file");
  }
  if (!settings.report_file.empty()) report_ = File::create(settings.report_file);
  if (is_same_file(settings.output_file, settings.page_file) ||
      is_same_file(settings.report_file, settings.page_file)) {
    throw UsageError("--html names the same file as another output");
  }
  if (!settings.page_file.empty()) page_.emplace(settings);
}

Throughput TriggerRun::process_input(std::vector<MdfRecord>* kept) {
  StreamSettings stream_settings = trigger_.stream_settings;
  stream_settings.make_digests = report_ || page_;
  stream_settings.download_tables = checker_ || dump_;

  std::vector<Batch> batches(Conveyor::jobs_in_flight(trigger_.stream_count));
  const auto make_worker = [&]() -> Conveyor::Work {
    open_device(static_cast<int>(settings_.device));
    const auto stream = std::make_shared<Stream>(trigger_.sequence, trigger_.device_conditions, stream_settings);
    return [&, stream](int job) { process(*stream, batches[job]); };
  };
  const auto collect_job = [&](int job) {
    collect(batches[job]);
    if (kept != nullptr) std::move(batches[job].records.begin(), batches[job].records.end(), std::back_inserter(*kept));
  };

  const auto start = std::chrono::steady_clock::now();
  Conveyor{[&](int job) { return read(batches[job]); }, make_worker, collect_job}.run(trigger_.stream_count);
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
    bytes += batch.records[count++].stored_bytes();
  }
  batch.records.resize(count);
  records_read_ += count;
  return count > 0;
}

void TriggerRun::process(Stream& stream, Batch& batch) const {
  batch.damage.clear();
  MdfRecord::verify_together(batch.records);
  std::vector<RawEvent> events;
  for (MdfRecord& record : batch.records) {
    try {
      record.unpack();
      geometry_.check(record);
      std::swap(record, batch.records[events.size()]);
      events.push_back(batch.records[events.size()].banks());
    } catch (const DamagedRecord& damage) {
      batch.damage.emplace_back(damage.what());
    }
  }
  batch.records.resize(events.size());
  batch.products.assign(events.size(), {});
  batch.tally.emplace(trigger_.sequence);
  batch.checker = make_checker();

  stream.process(events, repetitions_, [&](int event, const EventResult& result) {
    Batch::Products& products = batch.products[event];
    const EventState state = with_error_line(result.state);
    batch.tally->add(result);
    products.is_accepted = is_accepted(state);
    if (output_ && products.is_accepted) {
      append_accepted_record(products.accepted_record, batch.records[event], state, trigger_.sequence.lines);
    }
    if (!dump_ && !checker_) return;

    const ReconstructedEvent reconstructed = collect_reconstruction(result, *trigger_.conditions);
    if (dump_) products.dump_rows = dump_->rows(result, reconstructed);
    if (page_ && (event == 0 || products.is_accepted)) {
      products.display = event_display(result, reconstructed, *trigger_.conditions);
    }
    if (checker_) {
      try {
        batch.checker->add(events[event], reconstructed, state.has(trigger_.sequence.event_cut));
      } catch (const std::runtime_error& error) {
        throw std::runtime_error(fmt::format("{}: {}", batch.records[event].origin(), error.what()));
      }
    }
  });
}

void TriggerRun::collect(Batch& batch) {
  for (const std::string& message : batch.damage) report_damage(message);
  tally_.merge(*batch.tally);
  if (checker_) checker_->merge(*batch.checker);
  for (Batch::Products& products : batch.products) {
    if (output_) output_->write(products.accepted_record);
    if (dump_) dump_->write(products.dump_rows);
    if (page_) page_->offer(std::move(products.display), products.is_accepted);
  }
}

int TriggerRun::finish(const Throughput& throughput) {
  if (output_) output_->close();
  if (dump_) dump_->close();
  const Report report{trigger_.device, trigger_.sequence, tally_, throughput};
  const std::string json = report_ || page_ ? report.json(checker_ ? checker_->json() : "") : "";
  if (page_) page_->write(json);
  if (report_) {
    report_->write(std::as_bytes(std::span{json}));
    report_->close();
  }

  report.print();
  if (checker_) fmt::print("\n{}", checker_->tables());
  for (const auto& [cause, count] : tally_.flagged_by_cause) {
    print_problem(fmt::format("{} of {} events flagged for {}", count, tally_.events, cause));
  }
  return input_was_damaged_ || tally_.flagged > 0 ? exit_status::done_with_damage : exit_status::done;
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
                  .lines = sequence.lines},
                 *trigger_.conditions);
}

void TriggerRun::report_damage(const std::string& message) {
  input_was_damaged_ = true;
  print_problem(message);
}

}  // namespace winnow
