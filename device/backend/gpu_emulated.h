// The operations of gpu.h on the host, where each thread of a block is a fiber. Include gpu.h instead.
#pragma once

#include <bit>
#include <functional>
#include <typeinfo>

#include "device/backend/runtime.h"

namespace winnow::gpu {

int warp_size();
/// Threads that wait in different functions are reported, like those that never arrive.
void barrier(const char* function = __builtin_FUNCTION());
void count_work(int items);
LaneSet ballot(LaneSet members, bool vote);
std::uint64_t shuffle(LaneSet members, std::uint64_t word, int lane);

inline int count_lanes(LaneSet set) { return std::popcount(set); }
inline int first_lane(LaneSet set) { return std::countr_zero(set); }

// A fiber runs undisturbed until it waits for the others.
inline void atomic_add(int& place, int value) { place += value; }
inline void atomic_add(std::uint64_t& place, std::uint64_t value) { place += value; }
inline void atomic_or(std::uint32_t& place, std::uint32_t bits) { place |= bits; }
inline void atomic_min(int& place, int value) { place = value < place ? value : place; }
inline void atomic_min(std::uint64_t& place, std::uint64_t value) { place = value < place ? value : place; }

struct Grid {
  int block_count;
  int block_size;
  std::size_t shared_bytes;
  std::function<void(Thread, std::byte* shared)> body;
  const std::type_info* body_type = &typeid(void);
};

void launch_emulated(Queue& queue, Grid grid);

template <class Shared, class Body>
void launch(Queue& queue, int block_count, int block_size, const Body& body) {
  static_assert(alignof(Shared) <= memory_alignment);
  launch_emulated(
      queue,
      {block_count, block_size, sizeof(Shared),
       [body](Thread thread, std::byte* shared) { body(thread, *reinterpret_cast<Shared*>(shared)); }, &typeid(Body)});
}

}  // namespace winnow::gpu
