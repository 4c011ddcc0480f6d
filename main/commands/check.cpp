#include "main/commands.h"
#include "main/run_options.h"
#include "main/run_printing.h"

namespace winnow {

int check_command(const Arguments& arguments) {
  const auto command = parse_run_command(Task::check, arguments);
  return command ? run_and_print(*command, join_ranks()) : exit_status::done;
}

}  // namespace winnow
