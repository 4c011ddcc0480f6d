#include "main/commands.h"
#include "main/run_options.h"
#include "main/run_printing.h"

namespace winnow {

int bench_command(const Arguments& arguments) {
  const auto command = parse_run_command(Task::bench, arguments);
  return command ? run_and_print(*command) : exit_status::done;
}

}  // namespace winnow
