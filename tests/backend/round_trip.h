#pragma once

#include <algorithm>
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
  std::copy_n(std::as_bytes(items).data(), bytes, pinned.get());
  Queue queue;
  queue.upload(device.get(), pinned.get(), bytes);
  launch(queue, reinterpret_cast<T*>(device.get()));
  queue.download(pinned.get(), device.get(), bytes);
  queue.wait();
  std::copy_n(pinned.get(), bytes, std::as_writable_bytes(items).data());
}

}  // namespace winnow::testing
