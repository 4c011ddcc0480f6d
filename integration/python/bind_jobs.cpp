// The calls that do what a command does. Each takes a dictionary of keywords and the package's `Listener`.
#include <nanobind/stl/string.h>

#include <algorithm>
#include <limits>

#include "integration/alignment/align.h"
#include "integration/job/simulation.h"
#include "integration/job/trigger_run.h"
#include "integration/python/keywords.h"
#include "integration/python/long_work.h"
#include "integration/training/examples.h"
#include "integration/training/threshold_tuning.h"

namespace winnow::python {
namespace {

template <Task SomeTask>
std::string report_of(const nb::dict& options, nb::handle listener) {
  RunSettings settings = run_settings_from(options);
  settings.returns_report = true;
  Mailbox mailbox;
  return interruptibly(mailbox, listener, [&] {
    const Notices notices = mailbox.notices();
    TriggerRun run(settings, SomeTask, notices);
    run.process();
    const std::optional<Report> report = run.finish();
    if (!report) throw std::logic_error("a run without ranks gave no report");
    std::ranges::for_each(report->last_words(), notices.note);
    return report->json();
  });
}

void simulate(const nb::dict& options, nb::handle listener) {
  SimulationSettings settings;
  std::optional<double> gas;
  Keywords given(options);
  given.text("output_file", settings.output_file);
  given.number("events", settings.events, 1, SimulationSettings::max_events);
  given.number("seed", settings.seed, 0, SimulationSettings::max_seed);
  given.text("process", settings.generator.process);
  given.text("decay", settings.generator.decay);
  given.text("signal_hepmc", settings.generator.signal_file);
  given.real("pile_up", settings.generator.pile_up, 0, SimulationSettings::max_collisions);
  given.real("gas", gas, 0, SimulationSettings::max_collisions);
  given.text("gun", settings.generator.gun);
  given.text("hepmc", settings.hepmc_file);
  given.text("geometry", settings.detector.folder);
  given.text("polarity", settings.detector.polarity);
  given.text("readout", settings.detector.readout_name);
  given.text("field", settings.detector.field_file);
  given.texts("move", settings.imperfections.moves);
  given.texts("dead", settings.imperfections.dead);
  given.texts("hot", settings.imperfections.hot);
  given.text("beam", settings.imperfections.beam);
  given.real("open_velo", settings.imperfections.velo_opening, ImperfectionSettings::min_velo_opening,
             ImperfectionSettings::max_velo_opening);
  given.number("detector_seed", settings.imperfections.seed, 0, ImperfectionSettings::max_seed);
  given.flag("magnet_off", settings.is_magnet_off);
  given.number("threads", settings.threads, 1, SimulationSettings::max_threads);
  given.refuse_others();
  settings.generator.gas_collisions = gas.value_or(0);

  Mailbox mailbox;
  interruptibly(mailbox, listener, [&] {
    const Notices notices = mailbox.notices();
    const SimulatedFile file = simulate_to_file(settings, notices);
    if (stopping_signal() != 0) notices.note(stopped_message(file));
  });
}

nb::tuple thresholds(const nb::dict& options, nb::handle listener) {
  ThresholdSettings settings;
  Keywords given(options);
  given.text("mdf", settings.run.input);
  given.texts("signals", settings.signal_files);
  given.texts("weights", settings.weights);
  given.text("output", settings.output_folder);
  given.real("rate_khz", settings.rate_khz, ThresholdSettings::min_rate_khz, ThresholdSettings::max_rate_khz);
  given.texts("budgets", settings.budgets);
  given.text("html", settings.page_file);
  given.text("geometry", settings.run.geometry_folder);
  given.text("sequence", settings.run.sequence);
  given.text("parameters", settings.run.parameter_folder);
  given.refuse_others();

  Mailbox mailbox;
  const TunedThresholds tuned =
      interruptibly(mailbox, listener, [&] { return tune_thresholds(settings, mailbox.notices()); });
  return nb::make_tuple(tuned.json(), to_bytes(tuned.path));
}

std::string networks(const nb::dict& options) {
  const RunSettings settings = run_settings_from(options);
  return unlocked([&] { return describe_networks(settings); });
}

void examples(const nb::dict& options, const nb::dict& wanted, nb::handle listener) {
  const RunSettings settings = run_settings_from(options);
  std::string folder;
  std::vector<std::string> only;
  Keywords given(wanted);
  given.text("output", folder);
  given.texts("only", only);
  Mailbox mailbox;
  interruptibly(mailbox, listener, [&] { write_examples(settings, folder, only, mailbox.notices()); });
}

std::string alignment(const nb::dict& options, nb::handle listener) {
  AlignmentSettings settings;
  RunSettings& run = settings.run;
  Keywords given(options);
  given.text("mdf", run.input);
  given.text("output", settings.output_folder);
  given.text("geometry", run.geometry_folder);
  given.number("events", run.max_events, 1, std::numeric_limits<std::int64_t>::max());
  given.number("threads", run.streams, 1, RunSettings::max_streams);
  given.numbers("device", run.devices, 0, RunSettings::max_device);
  given.text("parameters", run.parameter_folder);
  given.texts("properties", run.property_settings);
  given.refuse_others();

  Mailbox mailbox;
  return interruptibly(mailbox, listener, [&] {
    return align(settings, mailbox.notices(), [](const AlignmentReport::Pass& /*pass*/) {}).json();
  });
}

}  // namespace

void bind_jobs(nb::module_& module) {
  module.def("run", report_of<Task::run>)
      .def("check", report_of<Task::check>)
      .def("bench", report_of<Task::bench>)
      .def("align", alignment)
      .def("simulate", simulate)
      .def("networks", networks)
      .def("examples", examples)
      .def("thresholds", thresholds);
}

}  // namespace winnow::python
