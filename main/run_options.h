// The options that `run`, `check` and `bench` share.
#pragma once

#include "integration/run_settings.h"
#include "main/commands.h"

namespace winnow {

/// Nothing, if the user asked for help.
std::optional<RunSettings> parse_run_settings(std::string_view command, const Arguments& arguments);

}  // namespace winnow
