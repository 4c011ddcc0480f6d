#include "main/commands.h"
#include "main/run_options.h"
#include "main/run_printing.h"

namespace winnow {

int check_command(const Arguments& arguments) {
  const auto settings = parse_run_settings(Task::check, arguments);
  return settings ? run_and_print(*settings, Task::check, join_ranks()) : exit_status::done;
}

}  // namespace winnow
