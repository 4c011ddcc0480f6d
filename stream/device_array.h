// Typed memory on the device.
#pragma once

#include <algorithm>
#include <span>

#include "device/backend/runtime.h"

namespace winnow {

/// The same values in pinned memory and on the device, as far as they have been copied.
template <class T>
class MirroredArray {
 public:
  explicit MirroredArray(std::size_t size)
      : size_(size), host_(allocate_pinned(size * sizeof(T))), device_(allocate_twin(host_, size * sizeof(T))) {}

  std::size_t size() const { return size_; }
  std::span<T> host() const { return {reinterpret_cast<T*>(host_.get()), size_}; }
  T* device() const { return reinterpret_cast<T*>(device_.get()); }

 private:
  std::size_t size_;
  Memory host_;
  Memory device_;
};

/// Values that the device gets once, and only reads.
template <class T>
class DeviceConstants {
 public:
  explicit DeviceConstants(std::span<const T> values) : device_(allocate_on_device(values.size_bytes())) {
    const Memory pinned = allocate_pinned(values.size_bytes());
    std::copy(values.begin(), values.end(), reinterpret_cast<T*>(pinned.get()));
    Queue queue;
    queue.upload(device_.get(), pinned.get(), values.size_bytes());
    queue.wait();
  }

  const T* device() const { return reinterpret_cast<const T*>(device_.get()); }

 private:
  Memory device_;
};

}  // namespace winnow
