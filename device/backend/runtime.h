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
  /// The batch size at which all streams together fill the device.
  int default_events_per_batch;
  /// The free memory of a card; 0 where the device has none of its own.
  std::size_t free_bytes;
};

/// Number of GPUs; 1 on the CPU back end.
int count_devices();

/// Selects the device for the calling thread. Every thread that uses memory or a queue first calls this or
/// `open_device`.
void use_device(int index);
DeviceInfo open_device(int index);

/// The cores that this process may use, which in a batch job are fewer than the machine has.
int usable_cores();

/// Every allocation starts at a multiple of this.
inline constexpr std::size_t memory_alignment = 64;

using Memory = std::unique_ptr<std::byte, void (*)(std::byte*)>;

/// Memory that only kernels and copies may touch. Its content starts undefined.
Memory allocate_on_device(std::size_t bytes);
/// Host memory that a queue can copy from and to while the host goes on.
Memory allocate_pinned(std::size_t bytes);

/// The device's copy of `pinned`, which must outlive it. On a CPU they are the same memory, and copies cost nothing.
Memory allocate_twin(const Memory& pinned, std::size_t bytes);

/// Lets several queues take turns at something that they share, such as a pool, without the host waiting for it.
class Turns {
 public:
  Turns();
  ~Turns();
  Turns(const Turns&) = delete;
  Turns& operator=(const Turns&) = delete;

 private:
  friend class Queue;
  struct State;
  std::unique_ptr<State> state_;
};

/// Copies and kernels that run in order. The host may rely on none of them, nor reuse their memory, before `wait`.
class Queue {
 public:
  Queue();
  ~Queue();
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;

  void upload(void* device, const void* pinned, std::size_t bytes);
  void download(void* pinned, const void* device, std::size_t bytes);
  void zero(void* device, std::size_t bytes);
  /// Declares device memory undefined. The emulated back end fills it with poison.
  void discard(void* device, std::size_t bytes);
  /// Queues the kernels that `launch` queues, which must be the same whenever `key` is. A GPU records them the first
  /// time, and from then on starts them all at once as a graph, unless WINNOW_GRAPHS=0 is in the environment.
  void replay(int key, const std::function<void()>& launch);
  /// What `launch` queues does not run beside what another queue has queued in the same turns.
  void in_turn(Turns& turns, const std::function<void()>& launch);
  /// Waits until all queued work is done. The thread sleeps meanwhile.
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
