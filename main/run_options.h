// The options that `run`, `check`, `bench`, `export` and `serve` share.
#pragma once

#include "integration/trigger/run_settings.h"
#include "main/options.h"

namespace winnow {

/// Declares the options that need no input or output.
void declare_trigger_options(Options& options, RunSettings& run);

void declare_tables_option(Options& options, RunSettings& run);

struct RunCommand {
  Task task;
  RunSettings settings;
  bool shows_details = false;
};

/// `run`, `check` or `bench`, with checked settings. Nothing, if the user asked for help.
std::optional<RunCommand> parse_run_command(Task task, const Arguments& arguments);

}  // namespace winnow
