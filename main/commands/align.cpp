#include "integration/alignment/align.h"

#include <fmt/format.h>

#include <limits>

#include "host/system/stop.h"
#include "main/commands.h"
#include "main/options.h"
#include "main/progress.h"

namespace winnow {
namespace {

void print_summary(const AlignmentReport& report) {
  fmt::print("\n{:<24}{:>10}{:>10}\n", "", "before", "after");
  fmt::print("{:<24}{:>10}{:>10}\n", "good long tracks", report.long_tracks_before, report.long_tracks);
  fmt::print("RMS of the mean residuals in µm\n");
  for (const ElementKind kind :
       {ElementKind::velo_half, ElementKind::velo_module, ElementKind::ut_stave, ElementKind::scifi_module}) {
    fmt::print("  {:<22}{:>10.1f}{:>10.1f}\n", element_kind_names.at(static_cast<int>(kind)),
               mean_offset(report.residuals_before, kind) / um, mean_offset(report.residuals_after, kind) / um);
  }
  if (report.beam) {
    const auto [x, y, tx, ty] = report.beam->value;
    fmt::print("\nThe beam is at x = {:.4f} mm, y = {:.4f} mm, with slopes of {:.3f} and {:.3f} mrad.\n", x, y,
               tx / mrad, ty / mrad);
  }
  fmt::print("Runs of dead channels: {}. Hot channels: {}.\nThe geometry is written, with the page {}\n",
             report.dead.size(), report.hot.size(), printable(report.page_path));
}

}  // namespace

int align_command(const Arguments& arguments) {
  AlignmentSettings settings;
  RunSettings& run = settings.run;
  Options options("winnow align --mdf FILES --output DIR [OPTION]...",
                  "winnow align --mdf events.mdf --output aligned");
  options.text("mdf", "A,B", run.input, "ordinary events of one period, or one text file that lists them");
  options.text("geometry,g", "DIR", run.geometry_folder, "the geometry to start from (default the built-in detector)");
  options.text("output", "DIR", settings.output_folder,
               "where to write the new geometry, for -g DIR; a folder named run-N gets only the files that change");
  options.number("number-of-events,n", "N", run.max_events, 1, std::numeric_limits<std::int64_t>::max(),
                 "the most events to use (default 10000)");
  options.number("threads,t", "N", run.streams, 1, RunSettings::max_streams, "threads (CPU) or streams (GPU)");
  options.numbers("device", "N", run.devices, 0, RunSettings::max_device, "which GPU (default 0)");
  options.text("parameters", "DIR", run.parameter_folder, "parameter files that replace the built-in ones");
  options.texts("set", "ALGORITHM.PROPERTY=VALUE", run.property_settings,
                "change a property of the sequence `alignment`");
  if (!options.parse(arguments)) return exit_status::done;

  Progress progress;
  const auto problem = [&](const std::string& line) {
    progress.clear();
    print_problem(line);
  };
  const auto show = [&](const Notices::Counts& counts) {
    if (progress.is_terminal()) progress.show(counts, [] { return std::string("Aligning"); });
  };
  int passes = 0;
  const auto print_pass = [&](const AlignmentReport::Pass& pass) {
    progress.clear();
    if (passes++ == 0) fmt::print("pass   events  long tracks   step in µm: Velo       UT    SciFi\n");
    fmt::print("{:>4}{:>9}{:>13}{:>19.1f}{:>9.1f}{:>9.1f}\n", passes, pass.events, pass.long_tracks, pass.step[0] / um,
               pass.step[1] / um, pass.step[2] / um);
    flush_output();
  };
  const AlignmentReport report =
      align(settings, {.start = stop_on_signals, .note = problem, .damage = problem, .progress = show}, print_pass);
  print_summary(report);
  return exit_status::done_if(!report.is_input_damaged && report.flagged_events == 0);
}

}  // namespace winnow
