// What `winnow bench` measures. No clock runs before the memory is taken, the graphs are recorded and the device is
// warm.
#pragma once

#include <optional>

#include "integration/benchmark/sample.h"
#include "integration/trigger/trigger.h"

namespace winnow {

struct Benchmark {
  struct PerEvent {
    /// With a device that costs nothing: the time of all threads without the checksums, that of the checksums, the part
    /// of the first that only one thread can do, and for comparison that of a bare read().
    double host_microseconds;
    double checksum_microseconds;
    double serial_microseconds;
    double read_microseconds;
    double bytes_up;
    double bytes_down;
    double planned_bytes;
  };

  /// From staged batches, with the copies, over all rounds.
  std::int64_t events;
  double seconds;
  std::optional<double> joules;
  /// One for each round. End to end is from a file in the system's cache to the counts.
  std::vector<double> staged_hz;
  std::vector<double> end_to_end_hz;
  /// The time in each step for each event, in one stream.
  std::vector<double> step_microseconds;
  PerEvent per_event;
};

/// The sample must have events. With no repetitions in `settings`, it takes a few seconds. Gives nothing after a
/// request to stop.
std::optional<Benchmark> run_benchmark(const Trigger& trigger, const RunSettings& settings, Sample& sample);

}  // namespace winnow
