// The runtime under CUDA and HIP, whose calls differ in little but their prefix.
#include <fmt/format.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>
#include <stdexcept>
#include <string_view>
#include <utility>
#include <vector>

#include "device/backend/runtime.h"

#if defined(WINNOW_BACKEND_HIP)
#include <hip/hip_runtime_api.h>
#define GPU(name) hip##name
#else
#include <cuda_runtime_api.h>
#define GPU(name) cuda##name
#endif

namespace winnow {
namespace {

using Status = GPU(Error_t);

#if defined(WINNOW_BACKEND_HIP)
constexpr const char* backend = "hip";
constexpr const char* platform = "HIP";
constexpr std::pair hardware_queues{"GPU_MAX_HW_QUEUES", "16"};
using Properties = hipDeviceProp_t;
Status pin(void** memory, std::size_t bytes) { return hipHostMalloc(memory, bytes, hipHostMallocDefault); }
Status unpin(void* memory) { return hipHostFree(memory); }
#else
constexpr const char* backend = "cuda";
constexpr const char* platform = "CUDA";
constexpr std::pair hardware_queues{"CUDA_DEVICE_MAX_CONNECTIONS", "32"};
using Properties = cudaDeviceProp;
Status pin(void** memory, std::size_t bytes) { return cudaMallocHost(memory, bytes); }
Status unpin(void* memory) { return cudaFreeHost(memory); }
#endif

std::string failure(Status status, std::string_view action) {
  return fmt::format("{} cannot {}: {}", platform, action, GPU(GetErrorString)(status));
}

void check(Status status, std::string_view action) {
  if (status != GPU(Success)) throw std::runtime_error(failure(status, action));
}

/// `check` for destructors. After a fault every call fails, and the exception under way already names the cause.
void warn(Status status, std::string_view action) {
  if (status != GPU(Success) && std::uncaught_exceptions() == 0) {
    fmt::print(stderr, "warning: {}\n", failure(status, action));
  }
}

GPU(Event_t) make_event(unsigned flags) {
  GPU(Event_t) event = nullptr;
  check(GPU(EventCreateWithFlags)(&event, flags), "create an event");
  return event;
}

GPU(GraphExec_t) record_graph(GPU(Stream_t) stream, const std::function<void()>& launch) {
  GPU(Graph_t) recorded = nullptr;
  check(GPU(StreamBeginCapture)(stream, GPU(StreamCaptureModeThreadLocal)), "start to record a graph");
  try {
    launch();
  } catch (...) {
    if (GPU(StreamEndCapture)(stream, &recorded) == GPU(Success)) warn(GPU(GraphDestroy)(recorded), "drop a recording");
    throw;
  }
  check(GPU(StreamEndCapture)(stream, &recorded), "record a graph");
  GPU(GraphExec_t) graph = nullptr;
  const Status status = GPU(GraphInstantiateWithFlags)(&graph, recorded, 0);
  warn(GPU(GraphDestroy)(recorded), "drop a recording");
  check(status, "prepare a graph");
  return graph;
}

}  // namespace

int count_devices() {
  // Streams that share a hardware queue wait for each other. The driver reads this in its first call.
  static const int widened = setenv(hardware_queues.first, hardware_queues.second, 0);
  static_cast<void>(widened);
  int count = 0;
  const Status status = GPU(GetDeviceCount)(&count);
  if (status == GPU(Success) && count > 0) return count;
  throw std::runtime_error(fmt::format("no usable GPU found, and this is the {} build ({})", platform,
                                       status == GPU(Success) ? "the driver lists none" : GPU(GetErrorString)(status)));
}

void use_device(int index) {
  if (const int count = count_devices(); index < 0 || index >= count) {
    throw std::runtime_error(
        fmt::format("there is no device {}: the last {} device is {}", index, platform, count - 1));
  }
  check(GPU(SetDevice)(index), "select the device");
}

DeviceInfo open_device(int index) {
  // This makes about 8000 events on an H100, at which its multiprocessors stay full through the tails of all kernels.
  constexpr int events_per_multiprocessor = 64;
  constexpr int streams = 8;
  use_device(index);
  std::size_t free_bytes = 0;
  std::size_t total_bytes = 0;
  check(GPU(MemGetInfo)(&free_bytes, &total_bytes), "read the size of the device's memory");
  Properties properties{};
  check(GPU(GetDeviceProperties)(&properties, index), "read the device's properties");
  int driver = 0;
  check(GPU(DriverGetVersion)(&driver), "read the driver's version");
  return {.backend = backend,
          .hardware = fmt::format("{}, {} driver {}", static_cast<const char*>(properties.name), platform, driver),
          .runs_events_side_by_side = true,
          .default_streams = streams,
          .default_events_per_batch = properties.multiProcessorCount * events_per_multiprocessor / streams,
          .free_bytes = free_bytes};
}

// A request for no bytes would give a null pointer, so both allocators ask for one more.
Memory allocate_on_device(std::size_t bytes) {
  void* memory = nullptr;
  check(GPU(Malloc)(&memory, bytes + 1), fmt::format("allocate {} MB of device memory", bytes >> 20));
  return {static_cast<std::byte*>(memory), [](std::byte* used) { warn(GPU(Free)(used), "free device memory"); }};
}

Memory allocate_pinned(std::size_t bytes) {
  void* memory = nullptr;
  check(pin(&memory, bytes + 1), fmt::format("allocate {} MB of pinned memory", bytes >> 20));
  return {static_cast<std::byte*>(memory), [](std::byte* used) { warn(unpin(used), "free pinned memory"); }};
}

Memory allocate_twin(const Memory& /*pinned*/, std::size_t bytes) { return allocate_on_device(bytes); }

struct Turns::State {
  std::mutex mutex;
  GPU(Event_t) end_of_last_turn = make_event(GPU(EventDisableTiming));
};

Turns::Turns() : state_(std::make_unique<State>()) {}
Turns::~Turns() { warn(GPU(EventDestroy)(state_->end_of_last_turn), "destroy an event"); }

struct Queue::State {
  GPU(Stream_t) stream = nullptr;
  GPU(Event_t) alarm = make_event(GPU(EventDisableTiming) | GPU(EventBlockingSync));
  std::vector<GPU(Event_t)> marks;
  std::map<int, GPU(GraphExec_t)> graphs;
};

Queue::Queue() : state_(std::make_unique<State>()) {
  check(GPU(StreamCreateWithFlags)(&state_->stream, GPU(StreamNonBlocking)), "create a stream");
}

Queue::~Queue() {
  warn(GPU(StreamSynchronize)(state_->stream), "finish the queued work");
  warn(GPU(EventDestroy)(state_->alarm), "destroy an event");
  for (auto* const event : state_->marks) warn(GPU(EventDestroy)(event), "destroy an event");
  for (const auto& [key, graph] : state_->graphs) warn(GPU(GraphExecDestroy)(graph), "destroy a graph");
  warn(GPU(StreamDestroy)(state_->stream), "destroy a stream");
}

void Queue::upload(void* device, const void* pinned, std::size_t bytes) {
  check(GPU(MemcpyAsync)(device, pinned, bytes, GPU(MemcpyHostToDevice), state_->stream), "copy to the device");
}

void Queue::download(void* pinned, const void* device, std::size_t bytes) {
  check(GPU(MemcpyAsync)(pinned, device, bytes, GPU(MemcpyDeviceToHost), state_->stream), "copy from the device");
}

void Queue::zero(void* device, std::size_t bytes) {
  check(GPU(MemsetAsync)(device, 0, bytes, state_->stream), "clear device memory");
}

void Queue::discard(void* /*device*/, std::size_t /*bytes*/) {}

void Queue::replay(int key, const std::function<void()>& launch) {
  static const char* const setting = std::getenv("WINNOW_GRAPHS");
  if (setting != nullptr && std::string_view(setting) == "0") return launch();
  if (!state_->graphs.contains(key)) state_->graphs.emplace(key, record_graph(state_->stream, launch));
  check(GPU(GraphLaunch)(state_->graphs[key], state_->stream), "launch a graph");
}

void Queue::in_turn(Turns& turns, const std::function<void()>& launch) {
  const std::scoped_lock lock(turns.state_->mutex);
  check(GPU(StreamWaitEvent)(state_->stream, turns.state_->end_of_last_turn, 0), "wait for a turn");
  launch();
  check(GPU(EventRecord)(turns.state_->end_of_last_turn, state_->stream), "end a turn");
}

// Waiting for the stream itself would spin.
void Queue::wait() {
  check(GPU(EventRecord)(state_->alarm, state_->stream), "record an event");
  check(GPU(EventSynchronize)(state_->alarm), "finish the queued work");
}

void Queue::mark(int number) {
  while (number >= std::ssize(state_->marks)) state_->marks.push_back(make_event(GPU(EventDefault)));
  check(GPU(EventRecord)(state_->marks[number], state_->stream), "record an event");
}

double Queue::seconds_between(int first_mark, int second_mark) const {
  constexpr double seconds_per_millisecond = 1e-3;
  float milliseconds = 0;
  check(GPU(EventElapsedTime)(&milliseconds, state_->marks.at(first_mark), state_->marks.at(second_mark)),
        "read the time between two events");
  return milliseconds * seconds_per_millisecond;
}

namespace gpu {

void launch_function(Queue& queue, const void* function, int block_count, int block_size, void* argument) {
  check(GPU(LaunchKernel)(function, dim3(block_count), dim3(block_size), &argument, 0, queue.state().stream),
        "launch a kernel");
}

}  // namespace gpu
}  // namespace winnow
