// Whole arrays in device memory. A jagged array is flat values, and offsets that say where each list starts and the
// last ends. Each function of this folder queues its kernels on a `Job`, and gives the same bits on every back end.
#pragma once

#include <concepts>
#include <cstdint>
#include <vector>

#include "device/backend/portability.h"
#include "device/backend/runtime.h"

namespace winnow::jagged {

using Index = std::int64_t;

template <class T>
struct Span {
  T* data = nullptr;
  Index size = 0;

  WINNOW_HOST_DEVICE T& operator[](Index index) const {
    WINNOW_ASSERT(index >= 0 && index < size);
    return data[index];
  }
  /// A template, since nvcc objects to a conversion of a type to itself.
  template <std::same_as<const T> Constant>
  operator Span<Constant>() const {  // NOLINT(google-explicit-constructor)
    return {data, size};
  }
};

/// Offsets start at 0, never fall, and end within the values. `inspect_offsets` checks that.
using Offsets = Span<const Index>;

/// A queue, and the working memory that its kernels need until they are done.
class Job {
 public:
  template <class T>
  Span<T> allocate(Index size) {
    memory_.push_back(allocate_on_device(size * sizeof(T)));
    return {reinterpret_cast<T*>(memory_.back().get()), size};
  }

  Queue queue;

 private:
  std::vector<Memory> memory_;
};

}  // namespace winnow::jagged
