// The runtime under CUDA and HIP, whose calls differ in little but their prefix.
#include <fmt/core.h>

#include <cstdio>
#include <map>
#include <stdexcept>
#include <string_view>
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
using Properties = hipDeviceProp_t;
Status pin(void** memory, std::size_t bytes) { return hipHostMalloc(memory, bytes, hipHostMallocDefault); }
Status unpin(void* memory) { return hipHostFree(memory); }
#else
constexpr const char* backend = "cuda";
constexpr const char* platform = "CUDA";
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

/// For destructors. After a fault every call fails, and the exception under way already names the cause.
void warn(Status status, std::string_view action) {
  if (status != GPU(Success) && std::uncaught_exceptions() == 0) {
    fmt::print(stderr, "warning: {}\n", failure(status, action));
  }
}

}  // namespace

int count_devices() {
  int count = 0;
  const Status status = GPU(GetDeviceCount)(&count);
  if (status == GPU(Success) && count > 0) return count;
  throw std::runtime_error(fmt::format("no usable GPU found, and this is the {} build ({})", platform,
                                       status == GPU(Success) ? "the driver lists none" : GPU(GetErrorString)(status)));
}

DeviceInfo open_device(int index) {
  if (const int count = count_devices(); index < 0 || index >= count) {
    throw std::runtime_error(
        fmt::format("there is no device {}: the last {} device is {}", index, platform, count - 1));
  }
  check(GPU(SetDevice)(index), "select the device");
  Properties properties{};
  check(GPU(GetDeviceProperties)(&properties, index), "read the device's properties");
  int driver = 0;
  check(GPU(DriverGetVersion)(&driver), "read the driver's version");
  return {.backend = backend,
          .hardware = fmt::format("{}, {} driver {}", static_cast<const char*>(properties.name), platform, driver),
          .runs_events_side_by_side = true,
          .default_streams = 4,
          .default_events_per_batch = 1000,
          .default_pool_megabytes = 1024};
}

// A request for no bytes would give a null pointer, so both ask for one more.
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

struct Queue::State {
  GPU(Stream_t) stream = nullptr;
  std::vector<GPU(Event_t)> marks;
  std::map<int, GPU(GraphExec_t)> graphs;
};

Queue::Queue() : state_(std::make_unique<State>()) {
  check(GPU(StreamCreateWithFlags)(&state_->stream, GPU(StreamNonBlocking)), "create a stream");
}

Queue::~Queue() {
  warn(GPU(StreamSynchronize)(state_->stream), "finish the queued work");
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

void Queue::discard(void* /*device*/, std::size_t /*bytes*/) {}

void Queue::replay(int key, const std::function<void()>& launch) {
  constexpr std::size_t most_graphs = 64;
  if (!state_->graphs.contains(key)) {
    if (state_->graphs.size() == most_graphs) return launch();
    check(GPU(StreamBeginCapture)(state_->stream, GPU(StreamCaptureModeThreadLocal)), "start to record a graph");
    launch();
    GPU(Graph_t) recorded = nullptr;
    check(GPU(StreamEndCapture)(state_->stream, &recorded), "record a graph");
    GPU(GraphExec_t) graph = nullptr;
    check(GPU(GraphInstantiateWithFlags)(&graph, recorded, 0), "prepare a graph");
    state_->graphs[key] = graph;
    check(GPU(GraphDestroy)(recorded), "destroy a recording");
  }
  check(GPU(GraphLaunch)(state_->graphs[key], state_->stream), "launch a graph");
}

void Queue::wait() { check(GPU(StreamSynchronize)(state_->stream), "finish the queued work"); }

void Queue::mark(int number) {
  while (number >= std::ssize(state_->marks)) {
    GPU(Event_t) event = nullptr;
    check(GPU(EventCreate)(&event), "create an event");
    state_->marks.push_back(event);
  }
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
