#include <fmt/core.h>

#include "integration/training/threshold_tuning.h"
#include "main/commands.h"
#include "main/options.h"

namespace winnow {

int thresholds_command(const Arguments& arguments) {
  ThresholdSettings settings;
  std::optional<double> rate_khz;
  Options options("winnow thresholds --mdf FILES --signal FILE... --output DIR [OPTION]...");
  options.text("mdf", "A,B", settings.run.input, "minimum-bias events, one text file that lists them, or - for a pipe");
  options.texts("signal", "FILE", settings.signal_files, "simulated events of one signal; repeat it for each");
  options.real("rate", "KHZ", rate_khz, ThresholdSettings::min_rate_khz, ThresholdSettings::max_rate_khz,
               "of all lines together (default 1000)");
  options.text("output", "DIR", settings.output_folder, "where to write the thresholds, for --parameters DIR");
  options.text("sequence", "NAME", settings.run.sequence, "the sequence to tune (default hlt1_pp)");
  options.text("geometry,g", "DIR", settings.run.geometry_folder,
               "folder of geometry dumps (default the built-in detector)");
  options.text("parameters", "DIR", settings.run.parameter_folder, "parameter files that replace the built-in ones");
  if (!options.parse(arguments)) return exit_status::done;
  settings.rate_khz = rate_khz.value_or(settings.rate_khz);

  const TunedThresholds tuned = tune_thresholds(settings, {.note = print_problem});
  for (const auto& [property, value] : tuned.chosen) fmt::print("{:<56}{:>10}\n", property, value);
  fmt::print("\n{:.0f} kHz on {} events\n", tuned.rate_khz, tuned.events);
  for (const TunedThresholds::Signal& signal : tuned.signals) fmt::print("{}\n", signal.text());
  return exit_status::done_if(tuned.flagged_events == 0);
}

}  // namespace winnow
