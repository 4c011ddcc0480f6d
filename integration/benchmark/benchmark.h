// What `winnow bench` measures. No clock runs before the memory is taken, the graphs are recorded and the device is
// warm.
#pragma once

#include <optional>

#include "integration/benchmark/sample.h"
#include "integration/trigger/trigger.h"

namespace winnow {

struct Benchmark {
  struct PerEvent {
    /// The host's cost, measured with the device skipped: the time of all threads without the checksums, that of the
    /// checksums, the part of the first that only one thread can do, and for comparison that of a bare read().
    double host_microseconds;
    double checksum_microseconds;
    double serial_microseconds;
    double read_microseconds;
    double bytes_up;
    double bytes_down;
    double planned_bytes;
  };

  /// The totals over all rounds of staged batches, including the copies to and from the device.
  std::int64_t events;
  double seconds;
  std::optional<double> joules;
  /// Events per second in each round. End to end is from a file in the system's cache to the counts.
  std::vector<double> staged_hz;
  std::vector<double> end_to_end_hz;
  /// The time of each step per event, in one stream.
  std::vector<double> step_microseconds;
  PerEvent per_event;
};

/// The sample must not be empty. If `settings` gives no repetitions, this takes a few seconds. Gives nothing after a
/// request to stop.
std::optional<Benchmark> run_benchmark(const Trigger& trigger, const RunSettings& settings, Sample& sample);

}  // namespace winnow
