#pragma once

#include <cstddef>
#include <memory>
#include <memory_resource>
#include <span>
#include <type_traits>

namespace winnow {

/// An uninitialised array in a memory resource. Unlike those of a std::pmr::vector, its values stay in place when it is
/// moved.
template <class T>
class PooledArray {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  PooledArray() = default;
  PooledArray(std::size_t size, std::pmr::memory_resource* memory)
      : values_(static_cast<T*>(memory->allocate(size * sizeof(T), alignment)), {memory, size}) {}

  std::span<T> values() const { return {values_.get(), values_ ? values_.get_deleter().size : 0}; }

 private:
  /// At least the alignment of an int, since banks are read in words.
  static constexpr std::size_t alignment = alignof(T) > alignof(int) ? alignof(T) : alignof(int);

  struct Release {
    std::pmr::memory_resource* memory;
    std::size_t size;

    void operator()(T* values) const { memory->deallocate(values, size * sizeof(T), alignment); }
  };

  std::unique_ptr<T, Release> values_;
};

}  // namespace winnow
