// The memory of the emulated back end.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <vector>

namespace winnow {

struct AddressRange {
  std::uintptr_t start = 0;
  std::size_t size = 0;

  bool holds(std::uintptr_t address, std::size_t bytes) const {
    return bytes <= size && address - start <= size - bytes;
  }
};

/// The live allocations on one side of the bus.
class AddressSpace {
 public:
  explicit AddressSpace(const char* name) : name_(name) {}

  /// Allocates memory that is filled with poison.
  std::byte* allocate(std::size_t bytes);
  void release(std::byte* memory);
  /// Throws unless the bytes lie within one allocation. `what` names them in the message.
  void require(const char* what, const void* memory, std::size_t bytes);
  std::vector<AddressRange> allocations();

 private:
  const char* name_;
  std::mutex mutex_;
  std::map<std::uintptr_t, std::size_t, std::greater<>> sizes_;
};

inline AddressSpace device_memory{"device memory"};
inline AddressSpace pinned_memory{"pinned memory"};

}  // namespace winnow
