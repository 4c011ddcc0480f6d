#include "main/commands.h"
#include "main/run_options.h"
#include "main/run_printing.h"

namespace winnow {

int run_command(const Arguments& arguments) {
  const auto settings = parse_run_settings(Task::run, arguments);
  return settings ? run_and_print(*settings, Task::run, join_ranks()) : exit_status::done;
}

}  // namespace winnow
