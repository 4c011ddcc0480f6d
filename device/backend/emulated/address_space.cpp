#include "device/backend/emulated/address_space.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

#include "device/backend/emulated/emulation.h"
#include "device/backend/runtime.h"

namespace winnow {

std::byte* AddressSpace::allocate(std::size_t bytes) {
  // The alignment is a GPU's, so that the counts of cache lines are the same in every run.
  constexpr std::size_t alignment = 256;
  static_assert(alignment % memory_alignment == 0);
  auto* const memory = static_cast<std::byte*>(std::aligned_alloc(alignment, (bytes / alignment + 1) * alignment));
  if (memory == nullptr) throw std::runtime_error(fmt::format("cannot allocate {} MB of {}", bytes >> 20, name_));
  std::fill_n(memory, bytes, poison);
  const std::scoped_lock lock(mutex_);
  sizes_[reinterpret_cast<std::uintptr_t>(memory)] = bytes;
  return memory;
}

void AddressSpace::release(std::byte* memory) {
  const std::scoped_lock lock(mutex_);
  sizes_.erase(reinterpret_cast<std::uintptr_t>(memory));
  std::free(memory);
}

void AddressSpace::require(const char* what, const void* memory, std::size_t bytes) {
  const auto address = reinterpret_cast<std::uintptr_t>(memory);
  const std::scoped_lock lock(mutex_);
  const auto found = sizes_.lower_bound(address);
  if (found != sizes_.end() && AddressRange{found->first, found->second}.holds(address, bytes)) return;
  throw std::runtime_error(fmt::format("{} ({} bytes) is not within one allocation of {}", what, bytes, name_));
}

std::vector<AddressRange> AddressSpace::allocations() {
  const std::scoped_lock lock(mutex_);
  std::vector<AddressRange> ranges;
  ranges.reserve(sizes_.size());
  for (const auto& [start, size] : sizes_) ranges.push_back({start, size});
  return ranges;
}

}  // namespace winnow
