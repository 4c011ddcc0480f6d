#include <fmt/format.h>

#include "host/system/stop.h"
#include "integration/job/simulation.h"
#include "main/commands.h"
#include "main/detector_options.h"
#include "main/progress.h"

namespace winnow {

int simulate_command(const Arguments& arguments) {
  SimulationSettings settings;
  std::optional<double> gas;
  const std::string processes = process_names() + " (default minbias)";
  Options options("winnow simulate --output-file F [OPTION]...",
                  "winnow simulate --process b2jpsik -n 500 --output-file signal.mdf");
  options.text("output-file", "F", settings.output_file, "where to write the events, as MDF; - for a pipe");
  options.text("process", "NAME", settings.generator.process, processes.c_str());
  options.text("decay", "TEXT", settings.generator.decay, "any signal, such as \"[B+ -> (D~0 -> K+ pi-) pi+]cc\"");
  options.text("signal-hepmc", "FILE", settings.generator.signal_file, "take the signal from a HepMC file");
  options.number("number-of-events,n", "N", settings.events, 1, SimulationSettings::max_events,
                 "events to make (default 1000)");
  options.number("seed", "S", settings.seed, 0, SimulationSettings::max_seed,
                 "random seed; the run number is 1000000 + S (default 1)");
  options.real("pile-up", "MEAN", settings.generator.pile_up, 0, SimulationSettings::max_collisions,
               "collisions per event (default 7.6; gun 0)");
  options.real("gas", "MEAN", gas, 0, SimulationSettings::max_collisions,
               "collisions per event in the SMOG2 gas cell (default 0)");
  options.text("gun", "LIST", settings.generator.gun, "default particle=mu+,p=5000:100000,eta=2:5,count=1");
  options.text("hepmc", "FILE", settings.hepmc_file, "take the pile-up from a HepMC file");
  declare_detector_options(options, settings.detector);
  declare_imperfection_options(options, settings.imperfections);
  options.flag("magnet-off", settings.is_magnet_off, "simulate without a field");
  options.number("threads,t", "N", settings.threads, 1, SimulationSettings::max_threads, "threads (default all cores)");
  if (!options.parse(arguments)) return exit_status::done;
  settings.generator.gas_collisions = gas.value_or(0);

  Progress progress;
  const auto start = [&] {
    stop_on_signals();
    progress.restart();
  };
  const auto show = [&](std::int64_t done, bool is_last) {
    const auto describe = [&] { return fmt::format("Simulated {} of {} events", done, settings.events); };
    progress.show({.events = done, .expected = settings.events}, describe, is_last);
  };
  const auto show_counts = [&](const Notices::Counts& counts) { show(counts.events, /*is_last=*/false); };
  const SimulatedFile file =
      simulate_to_file(settings, {.start = start, .note = print_problem, .progress = show_counts});
  show(file.events, /*is_last=*/true);
  if (stopping_signal() == 0) return exit_status::done;
  print_problem(stopped_message(file));
  return exit_status::stopped + stopping_signal();
}

}  // namespace winnow
