// On the CPU the device is the calling thread, and queued work happens at once.
#include <fmt/format.h>
#include <sys/mman.h>

#include <chrono>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <mutex>
#include <stdexcept>
#include <vector>

#include "device/backend/lanes.h"
#include "device/backend/runtime.h"

namespace winnow {
namespace {

std::string processor_name() {
  std::ifstream cpuinfo("/proc/cpuinfo");
  for (std::string line; std::getline(cpuinfo, line);) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  return "unknown processor";
}

}  // namespace

int count_devices() { return 1; }

void use_device(int index) {
  if (index != 0) throw std::runtime_error(fmt::format("there is no device {}: this is the CPU build", index));
}

DeviceInfo open_device(int index) {
  use_device(index);
  return {.backend = "cpu",
          .hardware = fmt::format("{}, {} {}", processor_name(), lane_count, lane_count == 1 ? "lane" : "lanes"),
          .runs_events_side_by_side = false,
          .default_streams = usable_cores(),
          .default_events_per_batch = 64,
          .free_bytes = 0};
}

Memory allocate_on_device(std::size_t bytes) {
  // A kernel walks through more columns than the processor remembers small pages.
  constexpr std::size_t huge_page = 2 << 20;
  const std::size_t unit = bytes >= huge_page ? huge_page : memory_alignment;
  const std::size_t whole_units = (bytes / unit + 1) * unit;
  void* const memory = std::aligned_alloc(unit, whole_units);
  if (memory == nullptr) throw std::runtime_error(fmt::format("cannot allocate {} MB of memory", bytes >> 20));
  if (unit == huge_page) madvise(memory, whole_units, MADV_HUGEPAGE);  // a wish, which the system may ignore
  return {static_cast<std::byte*>(memory), [](std::byte* allocated) { std::free(allocated); }};
}

Memory allocate_pinned(std::size_t bytes) { return allocate_on_device(bytes); }

Memory allocate_twin(const Memory& pinned, std::size_t /*bytes*/) {
  return {pinned.get(), [](std::byte* /*memory*/) {}};
}

struct Turns::State {
  std::mutex mutex;
};

Turns::Turns() : state_(std::make_unique<State>()) {}
Turns::~Turns() = default;

struct Queue::State {
  std::vector<std::chrono::steady_clock::time_point> marks;
};

Queue::Queue() : state_(std::make_unique<State>()) {}
Queue::~Queue() = default;

void Queue::upload(void* device, const void* pinned, std::size_t bytes) {
  if (device != pinned) std::memcpy(device, pinned, bytes);
}

void Queue::download(void* pinned, const void* device, std::size_t bytes) {
  if (pinned != device) std::memcpy(pinned, device, bytes);
}

void Queue::in_turn(Turns& turns, const std::function<void()>& launch) {
  const std::scoped_lock lock(turns.state_->mutex);
  launch();
}

void Queue::zero(void* device, std::size_t bytes) { std::memset(device, 0, bytes); }
void Queue::discard(void* /*device*/, std::size_t /*bytes*/) {}
void Queue::replay(int /*key*/, const std::function<void()>& launch) { launch(); }
void Queue::wait() {}

void Queue::mark(int number) {
  if (number >= std::ssize(state_->marks)) state_->marks.resize(number + 1);
  state_->marks[number] = std::chrono::steady_clock::now();
}

double Queue::seconds_between(int first_mark, int second_mark) const {
  return std::chrono::duration<double>(state_->marks.at(second_mark) - state_->marks.at(first_mark)).count();
}

}  // namespace winnow
