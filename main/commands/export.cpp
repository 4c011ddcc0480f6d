#include <algorithm>
#include <limits>

#include "host/system/overwriting.h"
#include "host/system/usage_error.h"
#include "integration/trigger/files_read.h"
#include "main/commands.h"
#include "main/python_command.h"
#include "main/run_options.h"

namespace winnow {
namespace {

struct ExportSettings {
  RunSettings run;
  std::string objects_file;
  std::string output_file;
  bool adds_truth = false;
  bool keeps_only_accepted = false;
};

/// The keywords are those of `winnow.iterate`.
PythonCommand command_for(const ExportSettings& settings) {
  const RunSettings& run = settings.run;
  PythonCommand command("export");
  command.add("output", settings.output_file);
  command.add("objects", settings.objects_file);
  command.add("truth", settings.adds_truth);
  command.add("accepted", settings.keeps_only_accepted);
  command.add("mdf", run.input);
  command.add("geometry", run.geometry_folder);
  command.add("sequence", run.sequence);
  command.add("parameters", run.parameter_folder);
  command.add("configuration", run.configuration_file);
  command.add("monitor", run.monitor_address);
  command.add("events", run.max_events);
  command.add("threads", run.streams);
  command.add("events_per_slice", run.events_per_batch);
  command.add("pool_megabytes", run.pool_megabytes);
  for (const int device : run.devices) command.add("device", std::to_string(device));
  for (const std::string& setting : run.property_settings) command.add("properties", setting);
  for (const std::string& table : run.tables) command.add("tables", table);
  return command;
}

}  // namespace

int export_command(const Arguments& arguments) {
  ExportSettings settings;
  RunSettings& run = settings.run;
  Options options("winnow export --mdf FILES --output F [OPTION]...",
                  "winnow export --mdf events.mdf --accepted --output events.parquet");
  options.text("mdf", "A,B", run.input, "input files, one text file that lists them, or - for a pipe");
  options.text("objects", "F", settings.objects_file, "a file of --save-objects, in place of --mdf");
  options.text("output", "F", settings.output_file, "where to write; the name must end in .parquet or .root");
  declare_trigger_options(options, run);
  options.number("number-of-events,n", "N", run.max_events, 0, std::numeric_limits<std::int64_t>::max(),
                 "events to read; 0 is all");
  declare_tables_option(options, run);
  options.flag("truth", settings.adds_truth, "add the true particles and vertices");
  options.flag("accepted", settings.keeps_only_accepted, "leave out the rejected events");
  if (!options.parse(arguments)) return exit_status::done;
  if (run.input.empty() && settings.objects_file.empty()) throw UsageError("no input: give --mdf FILES or --objects F");
  if (settings.output_file.empty()) throw UsageError("no output: give --output F");
  const auto needs_events = [](const std::string& name) {
    return name != "objects" && name != "output" && name != "accepted";
  };
  if (!settings.objects_file.empty() && std::ranges::any_of(options.given(), needs_events))
    throw UsageError("--objects takes no option but --output");

  std::vector<std::string> inputs = files_read(run);
  inputs.push_back(settings.objects_file);
  refuse_clashes(inputs, {settings.output_file});
  command_for(settings).become();
}

}  // namespace winnow
