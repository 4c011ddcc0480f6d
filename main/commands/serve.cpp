#include <fmt/format.h>

#include <algorithm>

#include "host/system/stop.h"
#include "host/system/usage_error.h"
#include "integration/offload/offload.h"
#include "main/options.h"
#include "main/run_options.h"

namespace winnow {

int serve_command(const Arguments& arguments) {
  constexpr double longest_deadline_ms = 60'000;
  constexpr std::int64_t max_queued_records = 10'000'000;

  RunSettings run;
  ServerSettings server;
  std::string readout;
  std::string key_folder;
  std::optional<double> deadline_ms;
  Options options("winnow serve [OPTION]...", "winnow serve --listen ipc://winnow.socket");
  options.text("listen", "ADDRESS", server.address,
               "where to listen: tcp://HOST:PORT or ipc://PATH (default tcp://127.0.0.1:7460)");
  options.text("keys", "F.json", server.key_file, "the server's keys, without which it only listens on this machine");
  options.text("make-keys", "DIR", key_folder, "write new keys to DIR/server.json and DIR/client.json, and exit");
  options.real("deadline", "MS", deadline_ms, 0, longest_deadline_ms, "longest wait for a batch to fill (default 5)");
  options.number("queue", "N", server.queued_records, 1, max_queued_records,
                 "events that may wait in the queue (default 16 batches for each thread)");
  options.text("readout", "R", readout, "readout of the built-in detector: simulation (default) or run3");
  declare_trigger_options(options, run);
  if (!options.parse(arguments)) return exit_status::done;
  if (!key_folder.empty()) {
    if (arguments.size() > (arguments[0] == "--make-keys" ? 2 : 1))
      throw UsageError("--make-keys takes no other option");
    make_keys(key_folder);
    return exit_status::done;
  }
  if (!readout.empty() && !run.geometry_folder.empty())
    throw UsageError("--readout is for the built-in detector, not for -g");
  if (deadline_ms) server.deadline = std::chrono::duration<double, std::milli>(*deadline_ms);

  const RunGeometry geometry(run.geometry_folder, readout_named(readout));
  const Trigger trigger(run, geometry);
  std::ranges::for_each(trigger.notes, print_problem);
  stop_on_signals();
  const std::unique_ptr<Endpoint> endpoint = open_monitor(run.monitor_address, 0, trigger.sequence, print_problem);
  const ServerCounts counts = serve(trigger, server, endpoint.get(), [&](const std::string& address) {
    fmt::print("{} on {} at {}, with configuration_key {} and geometry_key {}\n", trigger.sequence.name,
               trigger.device.backend, printable(address), trigger.key(), trigger.geometry_key);
    flush_output();
  });
  fmt::print(
      "{} events of {} requests in {} batches; {} more were busy, {} failed or refused, {} were repeated; {} replies "
      "were not delivered\n",
      counts.events, counts.requests, counts.batches, counts.busy, counts.turned_down, counts.repeated,
      counts.undelivered);
  std::ranges::for_each(counts.warnings, print_problem);
  return exit_status::done;
}

}  // namespace winnow
