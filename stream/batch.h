#pragma once

#include "stream/event_planner.h"
#include "stream/stream.h"

namespace winnow {

/// What batches have cost. Runs that repeat a batch count each time.
struct BatchCounts {
  std::int64_t batches = 0;
  /// The batches that were cut short because the pool was full.
  std::int64_t split = 0;
  std::int64_t retried_events = 0;
  /// How often the host has waited for the device.
  std::int64_t waits = 0;
  std::uint64_t bytes_up = 0;
  std::uint64_t bytes_down = 0;
  /// The device memory planned for tables and banks, summed over first tries.
  std::uint64_t planned_bytes = 0;
  /// With `time_steps`, the time in each step.
  std::vector<double> step_seconds;

  void merge(const BatchCounts& other);
};

/// Events that go to the device and come back together. It has its own memory for their banks and results, and its own
/// queue, so its copies run beside the kernels of the stream's other batches.
class Batch {
 public:
  /// In a batch of retries each event has its own sums, which count even if it overflows again.
  enum class Kind { first_try, retry };

  Batch(Stream& stream, Kind kind, BatchCounts& counts);

  void clear();
  /// Stages the event that the planner has planned, or returns false if the batch is full. An empty batch takes any
  /// event. Events of one `group` share their sums, and groups rise from 0 in steps of 1.
  bool add(const EventPlanner& planner, int group);
  int size() const { return event_count_.host()[0]; }

  /// Uploads, runs and downloads so many times. The results are those of the last.
  void run(int repetitions, bool makes_digests);

  const EventState& state(int event) const { return states_.host()[event]; }
  EventBits bits(int event) const { return {&bits_.host()[std::size_t{1} * event * bit_layout_.words()], bit_layout_}; }
  /// The slots and tables that came back for an event. It is empty if none did.
  std::span<std::byte> returned(int event) const;
  std::span<const std::uint64_t> sums(int group) const;

 private:
  bool make_room(const MemoryNeed& need);
  Stream::Pool& choose_pool();
  void run_once(bool makes_digests);
  void launch_passes(std::byte* pool, bool makes_digests);
  void launch_steps(const Pass& pass, int first_mark, bool makes_digests);
  void download_rest();
  void add_step_times();
  template <class T>
  void upload(const MirroredArray<T>& array, std::size_t count);
  template <class T>
  void download(const MirroredArray<T>& array, std::size_t first, std::size_t end);

  Stream& stream_;
  const StreamSettings& settings_;
  Kind kind_;
  BatchCounts& counts_;
  int capacity_;
  int events_per_pass_;
  int buffer_count_;
  BitLayout bit_layout_;

  MirroredArray<int> event_count_{1};
  MirroredArray<EventPlan> plans_;
  MirroredArray<BufferPlan> buffer_plans_;
  MirroredArray<std::byte> banks_;
  Memory slots_;
  Memory return_blocks_;
  MirroredArray<EventState> states_;
  MirroredArray<std::uint32_t> bits_;
  MirroredArray<std::uint64_t> sums_;
  MirroredArray<int> return_begin_;
  MirroredArray<std::byte> returned_;
  /// A temporary pool for an event whose tables outgrow the stream's only because all are kept for the host.
  std::optional<Stream::Pool> own_pool_;
  /// Counts the times that memory has moved, after which a recorded graph is of no use.
  int generation_ = 0;

  MemoryNeed used_;
  std::size_t planned_bytes_ = 0;
  int group_count_ = 0;
  /// How much of `returned_` comes down before the host knows how much there is.
  std::size_t expected_return_bytes_ = 0;
  /// The last member, so that it has finished before any memory is freed.
  Queue queue_;
};

}  // namespace winnow
