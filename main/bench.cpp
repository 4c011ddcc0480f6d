#include "host/system/stop.h"
#include "integration/benchmark/benchmark.h"
#include "main/commands.h"
#include "main/run_options.h"
#include "main/trigger_run.h"

namespace winnow {

int bench_command(const Arguments& arguments) {
  const auto settings = parse_run_settings("bench", arguments);
  if (!settings) return exit_status::done;

  // An ordinary run loads the input, and gives the lines' rates, the digests and the files.
  RunSettings once = *settings;
  once.repetitions = 1;
  TriggerRun run(once, Truth::ignore);
  Sample sample;
  Throughput throughput = run.process_input([&](const MdfRecord& record) { sample.add(record); });
  if (!sample.events().empty() && !is_stop_requested())
    throughput.benchmark = run_benchmark(run.trigger(), *settings, sample);
  if (throughput.benchmark) {
    throughput.events = throughput.benchmark->events;
    throughput.seconds = throughput.benchmark->seconds;
  }
  return run.finish(throughput);
}

}  // namespace winnow
