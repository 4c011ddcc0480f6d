#include "integration/job/simulation.h"

#include <fmt/format.h>
#include <unistd.h>

#include <thread>

#include "host/system/file.h"
#include "host/system/stop.h"
#include "input/generator/hepmc_reader.h"
#include "input/simulation/simulator.h"
#include "stream/conveyor.h"

namespace winnow {
namespace {

constexpr std::int64_t events_per_chunk = 8;

struct SimulatedChunk {
  std::int64_t first_event;
  std::vector<std::vector<SimulatedParticles>> collisions;  // of each event
  std::vector<RecordedParticles> signals;
  std::vector<std::byte> records;
};

std::unique_ptr<HepMcReader> reader_of(const std::string& path) {
  return path.empty() ? nullptr : std::make_unique<HepMcReader>(path);
}

/// Returns the number of events that it wrote.
std::int64_t write_events(const Simulator& simulator, HepMcReader* hepmc, HepMcReader* signals, std::int64_t events,
                          int threads, File& output, const Notices& notices) {
  std::vector<SimulatedChunk> chunks(Conveyor::jobs_in_flight(threads));
  std::int64_t planned = 0;
  const auto plan = [&](int index) {
    SimulatedChunk& chunk = chunks[index];
    chunk.first_event = planned + 1;
    chunk.collisions.assign(is_stop_requested() ? 0 : std::min(events_per_chunk, events - planned), {});
    chunk.signals.clear();
    for (std::vector<SimulatedParticles>& collisions : chunk.collisions) {
      ++planned;
      chunk.signals.push_back(signals != nullptr ? signals->next_signal() : RecordedParticles{});
      if (hepmc == nullptr) continue;
      collisions.resize(simulator.pile_up_of(planned));
      for (SimulatedParticles& particles : collisions) particles = hepmc->next();
    }
    return !chunk.collisions.empty();
  };
  const Conveyor::Work work = [&](int index) {
    SimulatedChunk& chunk = chunks[index];
    chunk.records.clear();
    for (std::int64_t event = chunk.first_event; std::vector<SimulatedParticles> & collisions : chunk.collisions) {
      if (hepmc == nullptr) collisions = simulator.collisions_of(event);
      simulator.append_record(event, collisions, chunk.records, chunk.signals[event - chunk.first_event]);
      ++event;
    }
  };
  std::int64_t done = 0;
  const auto write = [&](int index) {
    output.write(chunks[index].records);
    notices.progress({.events = done += std::ssize(chunks[index].collisions), .expected = events});
  };
  Conveyor{plan, [&](int /*worker*/) { return Conveyor::Work{work}; }, write}.run(threads);
  return done;
}

}  // namespace

SimulatedFile simulate_to_file(const SimulationSettings& settings, const Notices& notices) {
  const DetectorChoice& detector = settings.detector;
  if (settings.output_file.empty()) throw UsageError("no output: give --output-file F, or - for a pipe");
  const bool is_piped = settings.output_file == "-";
  if (is_piped && isatty(STDOUT_FILENO) != 0) throw UsageError("events are binary: pipe them, or name a file");
  if (settings.is_magnet_off && !detector.field_file.empty())
    throw UsageError("--magnet-off leaves no use for --field");
  detector.check({settings.output_file}, notices.note, {settings.hepmc_file, settings.generator.signal_file});

  const GeometryFiles files = detector.files(Simulator::first_run + settings.seed);
  const Field no_field = [](const Vector3d&) { return Vector3d{}; };
  const Simulator simulator(files, settings.is_magnet_off ? no_field : detector.field(files, files.polarity()),
                            settings.generator, static_cast<std::uint32_t>(settings.seed), detector.readout(),
                            Imperfections(settings.imperfections, files));
  const auto hepmc = reader_of(settings.hepmc_file);
  const auto signals = reader_of(settings.generator.signal_file);
  const auto threads =
      static_cast<int>(settings.threads != 0 ? settings.threads : std::max(1U, std::thread::hardware_concurrency()));
  notices.start();
  File output = is_piped ? File::standard_output() : File::create(settings.output_file);
  const std::int64_t written =
      write_events(simulator, hepmc.get(), signals.get(), settings.events, threads, output, notices);
  return {written, output.close()};
}

std::string stopped_message(const SimulatedFile& file) {
  return fmt::format("stopped by {} after {} events, which are in {}", name_of_signal(stopping_signal()), file.events,
                     file.path);
}

}  // namespace winnow
