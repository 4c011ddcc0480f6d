// What the host needs from a back end: a device, memory on both sides, and queues. Failures throw.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>

namespace winnow {

struct DeviceInfo {
  std::string backend;
  std::string hardware;
  /// A CPU takes one event at a time through the whole sequence, to keep it in cache. A GPU takes as many as fit.
  bool runs_events_side_by_side;
  int default_streams;
  int default_events_per_batch;
  int default_pool_megabytes;
};

/// Of a CPU it is 1.
int count_devices();

/// Selects the device for the calling thread. Every thread that uses memory or a queue calls it first.
DeviceInfo open_device(int index);

/// Every allocation starts at a multiple of this.
inline constexpr std::size_t memory_alignment = 64;

using Memory = std::unique_ptr<std::byte, void (*)(std::byte*)>;

/// Memory that only kernels and copies may touch. Its content starts undefined.
Memory allocate_on_device(std::size_t bytes);
/// Host memory that a queue can copy from and to while the host goes on.
Memory allocate_pinned(std::size_t bytes);

/// Copies and kernels that run in order. The host may rely on none of them, nor reuse their memory, before `wait`.
class Queue {
 public:
  Queue();
  ~Queue();
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;

  void upload(void* device, const void* pinned, std::size_t bytes);
  void download(void* pinned, const void* device, std::size_t bytes);
  /// Declares device memory undefined. The emulated back end fills it with poison.
  void discard(void* device, std::size_t bytes);
  /// Queues the kernels that `launch` queues, which must be the same whenever `key` is. A GPU records them the first
  /// time, and from then on starts them all at once as a graph.
  void replay(int key, const std::function<void()>& launch);
  void wait();

  /// Notes the time at which the queue gets here, under a number that the caller counts from 0 and may reuse.
  void mark(int number);
  /// The time between two marks, after `wait`.
  double seconds_between(int first_mark, int second_mark) const;

  /// The back end's own state, for `launch_teams`.
  struct State;
  State& state() { return *state_; }

 private:
  std::unique_ptr<State> state_;
};

}  // namespace winnow
