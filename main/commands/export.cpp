#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <limits>
#include <system_error>

#include "host/system/overwriting.h"
#include "host/system/usage_error.h"
#include "integration/trigger/files_read.h"
#include "main/commands.h"
#include "main/run_options.h"

namespace winnow {
namespace {

/// The package writes the file. The current folder is taken off its path, since a user's module could hide another.
constexpr const char* python_program =
    "import sys; sys.path = list(filter(None, sys.path)); from winnow._export_command import main; sys.exit(main())";

struct ExportSettings {
  RunSettings run;
  std::string objects_file;
  std::string output_file;
  bool adds_truth = false;
  bool keeps_only_accepted = false;
};

/// Each is KEYWORD=VALUE, by the names of `winnow.iterate`. Unlike JSON, that carries a path that is not UTF-8.
Arguments keywords_of(const ExportSettings& settings) {
  const RunSettings& run = settings.run;
  Arguments words;
  const auto add = [&]<class Value>(std::string_view keyword, const Value& value) {
    if (value != Value{}) words.push_back(fmt::format("{}={}", keyword, value));
  };
  add("output", settings.output_file);
  add("objects", settings.objects_file);
  add("truth", settings.adds_truth);
  add("accepted", settings.keeps_only_accepted);
  add("mdf", run.input);
  add("geometry", run.geometry_folder);
  add("sequence", run.sequence);
  add("parameters", run.parameter_folder);
  add("configuration", run.configuration_file);
  add("monitor", run.monitor_address);
  add("events", run.max_events);
  add("threads", run.streams);
  add("events_per_slice", run.events_per_batch);
  add("pool_megabytes", run.pool_megabytes);
  for (const int device : run.devices) add("device", std::to_string(device));
  for (const std::string& setting : run.property_settings) add("properties", setting);
  for (const std::string& table : run.tables) add("tables", table);
  return words;
}

[[noreturn]] void become_python(const ExportSettings& settings) {
  const char* const python = std::getenv("WINNOW_PYTHON");
  if (python == nullptr)
    throw UsageError("export is part of the Python package; `pip install .` gives a winnow that has it");
  Arguments words = keywords_of(settings);
  words.insert(words.begin(), {python, "-c", python_program});
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  execvp(python, pointers.data());
  throw std::system_error(errno, std::generic_category(), fmt::format("cannot start {}", python));
}

}  // namespace

int export_command(const Arguments& arguments) {
  ExportSettings settings;
  RunSettings& run = settings.run;
  Options options("winnow export --mdf FILES --output F [OPTION]...");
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
  become_python(settings);
}

}  // namespace winnow
