#include "main/commands.h"
#include "main/run_options.h"
#include "main/run_printing.h"

namespace winnow {

int run_command(const Arguments& arguments) {
  const auto command = parse_run_command(Task::run, arguments);
  return command ? run_and_print(*command, join_ranks()) : exit_status::done;
}

}  // namespace winnow
