// How well each kernel uses its block, as the emulated back end counts it.
#pragma once

#include <cstdint>
#include <typeinfo>

namespace winnow::gpu {

struct KernelCounts {
  std::int64_t blocks = 0;
  std::int64_t barriers = 0;
  /// The items of all collectives, and the turns of all threads that they took up.
  std::int64_t items = 0;
  std::int64_t turns = 0;
};

/// With WINNOW_EMULATED_PROFILE set, the sums go to standard error as a table when the program ends.
void add_to_profile(const std::type_info& body, int block_size, const KernelCounts& counts);

}  // namespace winnow::gpu
