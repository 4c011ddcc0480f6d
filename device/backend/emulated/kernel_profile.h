// What each kernel would cost a GPU, as the emulated back end counts it.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <typeinfo>
#include <vector>

namespace winnow::gpu {

struct Visits {
  std::int64_t by_warps = 0;
  std::int64_t by_lanes = 0;

  void operator+=(Visits more) {
    by_warps += more.by_warps;
    by_lanes += more.by_lanes;
  }
};

struct KernelCounts {
  std::int64_t events = 0;
  std::int64_t blocks = 0;
  std::int64_t barriers = 0;
  /// The items of all collectives, and the turns of all threads that they took up.
  std::int64_t items = 0;
  std::int64_t turns = 0;
  /// The accesses to shared or global memory.
  Visits accesses;
  /// The accesses of warps to global memory, and the sum of the cache lines that each touched.
  std::int64_t requests = 0;
  std::int64_t cache_lines = 0;
  std::map<std::uintptr_t, Visits> basic_blocks;  // by address

  void operator+=(const KernelCounts& more);
};

struct KernelProfile {
  std::string name;
  int block_size;
  int warp_size;
  KernelCounts counts;
  /// The visits to basic blocks, each weighted by its length, and the accesses.
  Visits instructions;
};

/// A kernel's readable name, for messages and the profile.
std::string kernel_name(const std::type_info& body);

void add_to_profile(const std::type_info& body, int block_size, int warp_size, const KernelCounts& counts);

/// The sums of each kernel since the last call. What no call takes goes to standard error when the program ends.
std::vector<KernelProfile> take_profile();

}  // namespace winnow::gpu
