#include <algorithm>
#include <chrono>
#include <future>
#include <utility>

#include "host/stop.h"
#include "main/commands.h"
#include "main/run_options.h"
#include "main/trigger_run.h"

namespace winnow {
namespace {

/// Without -r, the input is repeated until each stream has done about this many batches' worth of events.
constexpr std::int64_t default_batches_per_stream = 64;

/// Runs one stream's share of the batches and their repetitions. Returns how many events that was.
std::int64_t run_share(Stream& stream, int index, const Trigger& trigger, std::span<const RawEvent> events,
                       int repetitions) {
  constexpr std::int64_t most_runs_at_once = 256;  // before it looks whether to stop
  const int streams = trigger.stream_count;
  const std::size_t batch_size = trigger.stream_settings.events_per_batch;
  // Runs are dealt out like cards: all of the first batch, then all of the second, and so on.
  const auto runs_dealt_to_us = [&](std::int64_t runs) { return (runs + streams - 1 - index) / streams; };
  std::int64_t done = 0;
  for (std::int64_t batch = 0; batch * batch_size < events.size(); ++batch) {
    const auto rest = events.subspan(batch * batch_size);
    const auto members = rest.first(std::min(batch_size, rest.size()));
    std::int64_t ours = runs_dealt_to_us((batch + 1) * repetitions) - runs_dealt_to_us(batch * repetitions);
    for (; ours > 0 && !is_stop_requested(); ours -= most_runs_at_once) {
      const int runs = static_cast<int>(std::min(ours, most_runs_at_once));
      stream.process(members, runs, [](int, const auto&) {});
      done += runs * std::ssize(members);
    }
  }
  return done;
}

Throughput measure(const Trigger& trigger, int device, std::span<const RawEvent> events, int repetitions,
                   bool time_steps) {
  StreamSettings settings = trigger.stream_settings;
  settings.time_steps = time_steps;
  std::vector<std::unique_ptr<Stream>> streams(trigger.stream_count);
  for (auto& stream : streams) stream = std::make_unique<Stream>(trigger.sequence, trigger.conditions, settings);

  const auto start = std::chrono::steady_clock::now();
  std::vector<std::future<std::int64_t>> threads(streams.size());
  for (int index = 0; index < trigger.stream_count; ++index) {
    threads[index] = std::async(std::launch::async, [&, index] {
      open_device(device);
      return run_share(*streams[index], index, trigger, events, repetitions);
    });
  }
  std::int64_t count = 0;
  for (std::future<std::int64_t>& thread : threads) count += thread.get();
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;

  std::vector<double> microseconds(trigger.sequence.steps.size());
  for (const auto& stream : streams) {
    for (std::size_t step = 0; step < microseconds.size(); ++step) {
      microseconds[step] += 1e6 * stream->step_seconds()[step] / static_cast<double>(std::max<std::int64_t>(count, 1));
    }
  }
  return {count, elapsed.count(), trigger.stream_count, microseconds};
}

}  // namespace

int bench_command(const Arguments& arguments) {
  auto settings = parse_run_settings("bench", arguments);
  if (!settings) return exit_status::done;

  // An ordinary run, which is not timed, loads the input and gives the rates, the digests and the files.
  std::int64_t repetitions = std::exchange(settings->repetitions, 1);
  TriggerRun run(*settings, Truth::ignore);
  std::vector<MdfRecord> records;
  Throughput throughput = run.process_input(&records);
  std::vector<RawEvent> events;
  for (const MdfRecord& record : records) events.insert(events.end(), record.events().begin(), record.events().end());
  if (events.empty() || is_stop_requested()) return run.finish(throughput);

  const Trigger& trigger = run.trigger();
  if (repetitions == 0) {
    const std::int64_t wanted =
        default_batches_per_stream * trigger.stream_count * trigger.device.default_events_per_batch;
    repetitions = (wanted + std::ssize(events) - 1) / std::ssize(events);
  }
  // Timing the steps keeps a GPU from starting them as one graph, so that is a shorter run of its own.
  constexpr int shorter = 4;
  const int device = static_cast<int>(settings->device);
  const Throughput steps =
      measure(trigger, device, events, static_cast<int>((repetitions + shorter - 1) / shorter), true);
  throughput = is_stop_requested() ? steps : measure(trigger, device, events, static_cast<int>(repetitions), false);
  throughput.step_microseconds = steps.step_microseconds;
  return run.finish(throughput);
}

}  // namespace winnow
