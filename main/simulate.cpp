#include <fmt/core.h>
#include <unistd.h>

#include <thread>

#include "host/system/file.h"
#include "host/system/stop.h"
#include "input/generator/hepmc_reader.h"
#include "input/simulation/simulator.h"
#include "main/commands.h"
#include "main/detector_options.h"
#include "main/progress.h"
#include "stream/conveyor.h"

namespace winnow {
namespace {

constexpr std::int64_t most_events = 1'000'000'000'000;
constexpr std::int64_t highest_seed = 4'000'000'000;
constexpr std::int64_t most_threads = 1024;
constexpr double most_collisions = 200;
constexpr std::int64_t events_per_job = 8;

struct Job {
  std::int64_t first_event;
  std::vector<std::vector<Particles>> collisions;  // of each event
  std::vector<std::byte> records;
};

/// Returns the number of events that it wrote.
std::int64_t simulate(const Simulator& simulator, HepMcReader* hepmc, std::int64_t events, int threads, File& output) {
  std::vector<Job> jobs(Conveyor::jobs_in_flight(threads));
  std::int64_t planned = 0;
  const auto plan = [&](int index) {
    Job& job = jobs[index];
    job.first_event = planned + 1;
    job.collisions.assign(is_stop_requested() ? 0 : std::min(events_per_job, events - planned), {});
    for (std::vector<Particles>& collisions : job.collisions) {
      ++planned;
      if (hepmc == nullptr) continue;
      collisions.resize(simulator.pile_up_of(planned));
      for (Particles& particles : collisions) particles = hepmc->next();
    }
    return !job.collisions.empty();
  };
  const Conveyor::Work work = [&](int index) {
    Job& job = jobs[index];
    job.records.clear();
    for (std::int64_t event = job.first_event; std::vector<Particles> & collisions : job.collisions) {
      if (hepmc == nullptr) collisions = simulator.collisions_of(event);
      simulator.append_record(event++, collisions, job.records);
    }
  };
  Progress progress;
  std::int64_t done = 0;
  const auto describe = [&] { return fmt::format("Simulated {} of {} events", done, events); };
  const auto write = [&](int index) {
    output.write(jobs[index].records);
    progress.show(done += std::ssize(jobs[index].collisions), describe);
  };
  Conveyor{plan, [&](int /*worker*/) { return Conveyor::Work{work}; }, write}.run(threads);
  progress.show(done, describe, /*is_last=*/true);
  return done;
}

}  // namespace

int simulate_command(const Arguments& arguments) {
  GeneratorSettings generator;
  DetectorOptions detector;
  std::int64_t events = 1000;
  std::int64_t seed = 1;
  std::int64_t threads = std::max(1U, std::thread::hardware_concurrency());
  std::optional<double> gas;
  std::string output_file;
  std::string hepmc_file;
  const std::string processes = "what to simulate: " + process_names() + " (default minbias)";
  Options options("winnow simulate --output-file F [OPTION]...");
  options.text("output-file", "F", output_file, "where to write the events, as MDF; - for a pipe");
  options.text("process", "NAME", generator.process, processes.c_str());
  options.number("number-of-events,n", "N", events, 1, most_events, "events to make (default 1000)");
  options.number("seed", "S", seed, 0, highest_seed, "random seed; the run number is 1000000 + S (default 1)");
  options.real("pile-up", "MEAN", generator.pile_up, 0, most_collisions, "collisions per event (default 7.6; gun 0)");
  options.real("gas", "MEAN", gas, 0, most_collisions, "collisions per event in the SMOG2 gas cell (default 0)");
  options.text("gun", "LIST", generator.gun,
               "what --process gun fires (default particle=mu+,p=5000:100000,eta=2:5,count=1)");
  options.text("hepmc", "FILE", hepmc_file, "take the pile-up from a HepMC3 text file");
  detector.declare(options);
  options.number("threads,t", "N", threads, 1, most_threads, "threads (default all cores)");
  if (!options.parse(arguments)) return exit_status::done;
  if (output_file.empty()) throw UsageError("no output: give --output-file F, or - for a pipe");
  const bool is_piped = output_file == "-";
  if (is_piped && isatty(STDOUT_FILENO) != 0) throw UsageError("events are binary: pipe them, or name a file");
  detector.check({output_file}, {hepmc_file});
  generator.gas_collisions = gas.value_or(0);

  const GeometryFiles files = detector.files(Simulator::first_run + seed);
  const Simulator simulator(files, detector.field(files.polarity()), generator, static_cast<std::uint32_t>(seed),
                            detector.readout());
  const auto hepmc = hepmc_file.empty() ? nullptr : std::make_unique<HepMcReader>(hepmc_file);
  stop_on_signals();
  File output = is_piped ? File::standard_output() : File::create(output_file);
  const std::int64_t written = simulate(simulator, hepmc.get(), events, static_cast<int>(threads), output);
  const std::string path = output.close();
  if (stopping_signal() == 0) return exit_status::done;
  print_problem(
      fmt::format("stopped by {} after {} events, which are in {}", name_of_signal(stopping_signal()), written, path));
  return exit_status::stopped + stopping_signal();
}

}  // namespace winnow
