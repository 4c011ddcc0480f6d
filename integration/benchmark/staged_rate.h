#pragma once

#include <deque>
#include <vector>

#include "stream/feeder.h"

namespace winnow {

/// Batches that are staged once, and then uploaded, run and downloaded again and again by all feeders.
class StagedBatches {
 public:
  /// One turn runs every event `repetitions` times.
  StagedBatches(Streams& streams, std::span<const IndexedEvent* const> events, std::int64_t repetitions);

  struct Round {
    std::int64_t events;
    double seconds;
  };

  /// Runs each batch once, which records its graph and wakes the device.
  Round warm_up();
  /// Runs one of `parts` equal parts of so many turns. It ends early after a request to stop.
  Round run(std::int64_t turns, int part, int parts);

  BatchCounts take_counts();

 private:
  struct Portion {
    Portion(Stream& stream, std::int64_t run_count) : feeder(stream), runs(run_count) {}

    Feeder feeder;
    std::int64_t runs;
    std::int64_t events = 0;
  };

  Round run_portions(const std::function<std::int64_t(std::int64_t runs)>& runs_now);

  /// For each thread, the batches that it runs.
  std::vector<std::deque<Portion>> portions_;
};

}  // namespace winnow
