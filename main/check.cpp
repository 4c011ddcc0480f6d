#include "main/commands.h"
#include "main/run_options.h"
#include "main/trigger_run.h"

namespace winnow {

int check_command(const Arguments& arguments) {
  const auto settings = parse_run_settings("check", arguments);
  if (!settings) return exit_status::done;

  TriggerRun run(*settings, Truth::compare, join_ranks());
  return run.finish(run.process_input());
}

}  // namespace winnow
