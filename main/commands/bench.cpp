#include "main/commands.h"
#include "main/run_options.h"
#include "main/run_printing.h"

namespace winnow {

int bench_command(const Arguments& arguments) {
  const auto settings = parse_run_settings(Task::bench, arguments);
  return settings ? run_and_print(*settings, Task::bench) : exit_status::done;
}

}  // namespace winnow
