// The options that `run`, `check`, `bench` and `serve` share.
#pragma once

#include "integration/monitoring/endpoint.h"
#include "integration/trigger/run_settings.h"
#include "main/options.h"

namespace winnow {

/// Those that need no input or output.
void declare_trigger_options(Options& options, RunSettings& run);

/// Nothing, if the user asked for help.
std::optional<RunSettings> parse_run_settings(std::string_view command, const Arguments& arguments);

/// Null without --monitor. It tells the user where it listens.
std::unique_ptr<Endpoint> open_monitor(const RunSettings& run, int local_rank, const Sequence& sequence);

}  // namespace winnow
