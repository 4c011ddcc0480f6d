#pragma once

#include <cstring>
#include <span>

#include "device/backend/runtime.h"

namespace winnow::testing {

/// Copies the items to the device, calls `launch(queue, their place there)`, and copies them back.
template <class T, class Launch>
void round_trip(std::span<T> items, Launch launch) {
  open_device(0);
  const std::size_t bytes = items.size_bytes();
  const Memory pinned = allocate_pinned(bytes);
  const Memory device = allocate_on_device(bytes);
  std::memcpy(pinned.get(), items.data(), bytes);
  Queue queue;
  queue.upload(device.get(), pinned.get(), bytes);
  launch(queue, reinterpret_cast<T*>(device.get()));
  queue.download(pinned.get(), device.get(), bytes);
  queue.wait();
  std::memcpy(static_cast<void*>(items.data()), pinned.get(), bytes);
}

}  // namespace winnow::testing
