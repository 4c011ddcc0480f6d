#include <fmt/format.h>

#include "integration/training/threshold_tuning.h"
#include "main/commands.h"
#include "main/options.h"

namespace winnow {

int thresholds_command(const Arguments& arguments) {
  ThresholdSettings settings;
  Options options("winnow thresholds --mdf FILES --signal FILE... --output DIR [OPTION]...",
                  "winnow thresholds --mdf minbias.mdf --signal signal.mdf --rate 1200 --output tuned");
  options.text("mdf", "A,B", settings.run.input, "minimum-bias events, one text file that lists them, or - for a pipe");
  options.texts("signal", "FILE", settings.signal_files, "simulated events of one signal; repeat it for each");
  options.texts("weight", "FILE=W", settings.weights, "what that signal counts for (default 1); may be repeated");
  options.real("rate", "KHZ", settings.rate_khz, ThresholdSettings::min_rate_khz, ThresholdSettings::max_rate_khz,
               "of all lines together (default 1000)");
  options.texts("budget", "LINE=KHZ", settings.budgets,
                "set aside for one line; may be repeated. Without --rate, no other line moves");
  options.text("output", "DIR", settings.output_folder, "where to write the thresholds, for --parameters DIR");
  options.text("html", "F.html", settings.page_file, "write a page with each signal's efficiency against the rate");
  options.text("sequence", "NAME", settings.run.sequence,
               "the sequence to tune, or a .py file of one (default hlt1_pp)");
  options.text("geometry,g", "DIR", settings.run.geometry_folder,
               "folder of geometry dumps (default the built-in detector)");
  options.text("parameters", "DIR", settings.run.parameter_folder, "parameter files that replace the built-in ones");
  if (!options.parse(arguments)) return exit_status::done;

  const TunedThresholds tuned = tune_thresholds(settings, {.note = print_problem});
  fmt::print("{}", tuned.text());
  return exit_status::done_if(tuned.flagged_events == 0);
}

}  // namespace winnow
