// A device that is as strict as a GPU may be: nothing happens before `wait`, and every copy is checked.
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <map>
#include <stdexcept>
#include <utility>
#include <vector>

#include "device/backend/emulated/address_space.h"
#include "device/backend/emulated/emulation.h"
#include "device/backend/emulated/fibers.h"
#include "device/backend/runtime.h"

namespace winnow {
namespace {

constexpr int no_device = -1;
thread_local int selected_device = no_device;

void require_open_device() {
  if (selected_device == no_device) throw std::runtime_error("a thread uses the device without having opened it");
}

}  // namespace

int count_devices() { return emulation().devices; }

void use_device(int index) {
  if (index < 0 || index >= count_devices())
    throw std::runtime_error(fmt::format("there is no device {}: this is the emulated build", index));
  selected_device = index;
}

DeviceInfo open_device(int index) {
  use_device(index);
  const Emulation& settings = emulation();
  return {.backend = "emulated",
          .hardware = fmt::format("emulated GPU, warps of {}, schedule {}", settings.warp_size, settings.seed),
          .runs_events_side_by_side = true,
          .default_streams = 2,
          .default_events_per_batch = 16,
          .free_bytes = 0};
}

Memory allocate_on_device(std::size_t bytes) {
  require_open_device();
  return {device_memory.allocate(bytes), [](std::byte* memory) { device_memory.release(memory); }};
}

Memory allocate_pinned(std::size_t bytes) {
  require_open_device();
  return {pinned_memory.allocate(bytes), [](std::byte* memory) { pinned_memory.release(memory); }};
}

Memory allocate_twin(const Memory& /*pinned*/, std::size_t bytes) { return allocate_on_device(bytes); }

struct Turns::State {
  std::mutex mutex;
};

Turns::Turns() : state_(std::make_unique<State>()) {}
Turns::~Turns() = default;

struct Queue::State {
  int device = selected_device;
  Emulation settings = emulation();
  std::uint32_t kernels_launched = 0;
  std::vector<std::function<void()>> pending;
  std::map<int, std::vector<std::function<void()>>> graphs;
  std::map<int, std::chrono::steady_clock::time_point> marks;

  void defer(std::function<void()> work) {
    if (selected_device != device) throw std::runtime_error("a thread uses a queue without having opened its device");
    pending.push_back(std::move(work));
  }

  /// Checks now, to fail where the mistake is, and again later, to catch memory that was freed too early.
  template <class Check, class Work>
  void defer_checked(std::size_t bytes, Check check, Work work) {
    if (bytes == 0) return;
    check();
    defer([check, work] {
      check();
      work();
    });
  }
};

Queue::Queue() : state_(std::make_unique<State>()) { require_open_device(); }
Queue::~Queue() = default;

void Queue::upload(void* device, const void* pinned, std::size_t bytes) {
  const auto check = [=] {
    pinned_memory.require("the source of an upload", pinned, bytes);
    device_memory.require("the destination of an upload", device, bytes);
  };
  state_->defer_checked(bytes, check, [=] { std::memcpy(device, pinned, bytes); });
}

void Queue::download(void* pinned, const void* device, std::size_t bytes) {
  const auto check = [=] {
    device_memory.require("the source of a download", device, bytes);
    pinned_memory.require("the destination of a download", pinned, bytes);
  };
  state_->defer_checked(bytes, check, [=] { std::memcpy(pinned, device, bytes); });
}

void Queue::zero(void* device, std::size_t bytes) {
  const auto check = [=] { device_memory.require("a cleared range", device, bytes); };
  state_->defer_checked(bytes, check, [=] { std::memset(device, 0, bytes); });
}

void Queue::discard(void* device, std::size_t bytes) {
  const auto check = [=] { device_memory.require("a discarded range", device, bytes); };
  state_->defer_checked(bytes, check, [=] { std::fill_n(static_cast<std::byte*>(device), bytes, poison); });
}

void Queue::replay(int key, const std::function<void()>& launch) {
  std::vector<std::function<void()>>& pending = state_->pending;
  if (const auto graph = state_->graphs.find(key); graph != state_->graphs.end()) {
    pending.insert(pending.end(), graph->second.begin(), graph->second.end());
    return;
  }
  const auto earlier = std::ssize(pending);
  launch();
  state_->graphs[key] = {pending.begin() + earlier, pending.end()};
}

void Queue::in_turn(Turns& turns, const std::function<void()>& launch) {
  std::vector<std::function<void()>> earlier = std::exchange(state_->pending, {});
  launch();
  state_->defer([&turns, turn = std::exchange(state_->pending, std::move(earlier))] {
    const std::scoped_lock lock(turns.state_->mutex);
    for (const auto& work : turn) work();
  });
}

void Queue::wait() {
  for (const auto& work : std::exchange(state_->pending, {})) work();
}

void Queue::mark(int number) {
  state_->marks.erase(number);
  state_->defer([this, number] { state_->marks[number] = std::chrono::steady_clock::now(); });
}

double Queue::seconds_between(int first_mark, int second_mark) const {
  const auto& marks = state_->marks;
  if (!marks.contains(first_mark) || !marks.contains(second_mark)) {
    throw std::runtime_error("the time of a mark is read before the queue has reached it");
  }
  return std::chrono::duration<double>(marks.at(second_mark) - marks.at(first_mark)).count();
}

void gpu::launch_emulated(Queue& queue, Grid grid) {
  Queue::State& state = queue.state();
  if (state.settings.team_size != 0) grid.block_size = state.settings.team_size;
  if (grid.block_size < 1 || grid.block_size > largest_block || grid.shared_bytes > largest_shared_bytes) {
    throw std::runtime_error(
        fmt::format("no GPU has blocks of {} threads with {} shared bytes", grid.block_size, grid.shared_bytes));
  }
  const std::uint64_t seed = static_cast<std::uint64_t>(state.settings.seed) << 32 | state.kernels_launched++;
  state.defer([grid = std::move(grid), settings = state.settings, seed] { run_on_fibers(grid, settings, seed); });
}

}  // namespace winnow
