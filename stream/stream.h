// A stream takes batches through the sequence, with a pool and a queue of its own.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "stream/staging.h"

namespace winnow {

class Stream {
 public:
  using Receiver = std::function<void(int event, const EventResult& result)>;

  /// Takes all the memory that kernels and copies will use. From here on, the properties may change only with
  /// `download_tables`, since otherwise a GPU replays its first launches.
  Stream(const Sequence& sequence, const RunConditions& conditions, const StreamSettings& settings);

  /// Runs the sequence `repetitions` times over the events, and gives `receive` the last result of each, once.
  /// An event that overflows is run again alone with more room, so its result comes late.
  void process(std::span<const RawEvent> events, int repetitions, const Receiver& receive);

  /// From the next batch on.
  void make_digests(bool makes) { settings_.make_digests = makes; }

  /// The time spent in each step so far, with `time_steps`.
  const std::vector<double>& step_seconds() const { return step_seconds_; }
  /// How often the host has waited for the device.
  int waits() const { return waits_; }

 private:
  EventResult run_alone(RawEvent event, int repetitions);
  void run_staged(int repetitions);
  void enqueue(const PlannedPass& planned, int first_mark, bool is_last_repetition);
  void enqueue_downloads(const PlannedPass& planned, int after_step);
  void enqueue_steps(const PlannedPass& planned, int first_mark, bool is_last_repetition);

  const Sequence& sequence_;
  const Conditions* conditions_;
  StreamSettings settings_;
  Staging staging_;
  Memory pool_;
  Queue queue_;
  std::vector<double> step_seconds_;
  int waits_ = 0;
};

}  // namespace winnow
