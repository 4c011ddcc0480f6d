// The operations of gpu.h on the host, where each thread of a block is a fiber. Include gpu.h instead.
#pragma once

#include <bit>
#include <typeinfo>
#include <vector>

#include "device/backend/runtime.h"

namespace winnow::gpu {

int warp_size();
/// Threads that wait in different functions are reported, like those that never arrive.
void barrier(const char* function = __builtin_FUNCTION());
void count_work(int items);
void count_event();
void end_round();
LaneSet ballot(LaneSet members, bool vote);
std::uint64_t shuffle(LaneSet members, std::uint64_t word, int lane);

inline int count_lanes(LaneSet set) { return std::popcount(set); }
inline int first_lane(LaneSet set) { return std::countr_zero(set); }

int fetch_add(int& place, int value);
void atomic_add(int& place, int value);
void atomic_add(std::uint64_t& place, std::uint64_t value);
void atomic_or(std::uint32_t& place, std::uint32_t bits);
void atomic_min(int& place, int value);
void atomic_min(std::uint64_t& place, std::uint64_t value);

Wide load_wide(const void* place);
void store_wide(void* place, Wide value);

struct Grid {
  int block_count;
  int block_size;
  std::size_t shared_bytes;
  void (*body)(const std::byte* argument, Thread, std::byte* shared);
  const std::type_info* body_type;
  std::vector<std::byte> argument;
};

void launch_emulated(Queue& queue, Grid grid);

template <class Shared, class Body>
void run_thread(const std::byte* argument, Thread thread, std::byte* shared) {
  (*reinterpret_cast<const Body*>(argument))(thread, *reinterpret_cast<Shared*>(shared));
}

/// Runs a thread as one function, like a GPU's kernel. Otherwise the profile would count work on columns that it never
/// uses.
template <class Shared, class Body>
[[gnu::flatten]] void run_inlined_thread(const std::byte* argument, Thread thread, std::byte* shared) {
  run_thread<Shared, Body>(argument, thread, shared);
}

template <class Shared, class Body, auto Run = run_thread<Shared, Body>>
void launch(Queue& queue, int block_count, int block_size, const Body& body) {
  static_assert(alignof(Shared) <= memory_alignment && alignof(Body) <= alignof(std::max_align_t));
  const auto* const bytes = reinterpret_cast<const std::byte*>(&body);
  launch_emulated(queue, {block_count, block_size, sizeof(Shared), Run, &typeid(Body), {bytes, bytes + sizeof(Body)}});
}

/// Fibers need no launch bounds, so any block size can be had.
template <class Shared, int BlockSize, int Registers, class Body>
void launch_shaped(Queue& queue, int block_count, int wanted_size, const Body& body) {
  launch<Shared, Body, run_inlined_thread<Shared, Body>>(queue, block_count, wanted_size != 0 ? wanted_size : BlockSize,
                                                         body);
}

}  // namespace winnow::gpu
