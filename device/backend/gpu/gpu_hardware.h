// The operations of gpu.h under CUDA and HIP. Include gpu.h instead.
#pragma once

#include "device/backend/portability.h"
#include "device/backend/runtime.h"
#include "device/backend/team_shape.h"

namespace winnow::gpu {

#if defined(__HIP__)
// The lanes of an AMD warp run in lockstep, so they need not be named.
__device__ inline int warp_size() { return warpSize; }
__device__ inline LaneSet ballot(LaneSet /*members*/, bool vote) { return __ballot(vote); }

template <class Word>
__device__ Word shuffle(LaneSet /*members*/, Word word, int lane) {
  return __shfl(word, lane);
}
#else
__device__ inline int warp_size() { return smallest_warp; }
__device__ inline LaneSet ballot(LaneSet members, bool vote) { return __ballot_sync(members, vote); }

template <class Word>
__device__ Word shuffle(LaneSet members, Word word, int lane) {
  return __shfl_sync(members, word, lane);
}
#endif

__device__ inline void barrier(const char* /*function*/ = nullptr) { __syncthreads(); }
__device__ inline void count_work(int /*items*/) {}
__device__ inline void count_event() {}
__device__ inline void end_round() {}
__device__ inline int count_lanes(LaneSet set) { return __popcll(set); }
__device__ inline int first_lane(LaneSet set) { return __ffsll(static_cast<long long>(set)) - 1; }

__device__ inline Wide load_wide(const void* place) {
  const float4 loaded = *static_cast<const float4*>(place);
  return {loaded.x, loaded.y, loaded.z, loaded.w};
}
__device__ inline void store_wide(void* place, Wide value) {
  *static_cast<float4*>(place) = make_float4(value[0], value[1], value[2], value[3]);
}

__device__ inline int fetch_add(int& place, int value) { return atomicAdd(&place, value); }
__device__ inline void atomic_add(int& place, int value) { atomicAdd(&place, value); }
__device__ inline void atomic_add(std::uint64_t& place, std::uint64_t value) {
  atomicAdd(reinterpret_cast<unsigned long long*>(&place), static_cast<unsigned long long>(value));
}
__device__ inline void atomic_or(std::uint32_t& place, std::uint32_t bits) { atomicOr(&place, bits); }
__device__ inline void atomic_min(int& place, int value) { atomicMin(&place, value); }
__device__ inline void atomic_min(std::uint64_t& place, std::uint64_t value) {
  atomicMin(reinterpret_cast<unsigned long long*>(&place), static_cast<unsigned long long>(value));
}

/// A block whose size is only known at run time is cut to this.
inline constexpr int largest_unshaped_block = 256;

template <class Shared, class Body>
__global__ void __launch_bounds__(largest_unshaped_block) run_block(const Body body) {
  __shared__ Shared shared;
  body(Thread{static_cast<int>(blockIdx.x), static_cast<int>(blockDim.x), static_cast<int>(threadIdx.x)}, shared);
}

/// The second launch bound that leaves each thread so many registers.
#if defined(__HIP__)
// HIP's bound counts the waves on a SIMD, whose lanes have 256 registers each.
template <int BlockSize, int Registers>
inline constexpr int min_resident = 256 / Registers;
#else
// CUDA's bound counts the blocks on a multiprocessor, which has 65536 registers.
template <int BlockSize, int Registers>
inline constexpr int min_resident = 65536 / (Registers * (BlockSize < 64 ? 64 : BlockSize));
#endif

template <int BlockSize, int Registers, class Shared, class Body>
__global__ void __launch_bounds__(BlockSize, (min_resident<BlockSize, Registers>)) run_shaped_block(const Body body) {
  __shared__ Shared shared;
  body(Thread{static_cast<int>(blockIdx.x), BlockSize, static_cast<int>(threadIdx.x)}, shared);
}

/// Queues a __global__ function of one argument, which is copied at once.
void launch_function(Queue& queue, const void* function, int block_count, int block_size, void* argument);

template <class Shared, class Body>
void launch(Queue& queue, int block_count, int block_size, Body body) {
  launch_function(queue, reinterpret_cast<const void*>(&run_block<Shared, Body>), block_count,
                  block_size < largest_unshaped_block ? block_size : largest_unshaped_block, &body);
}

template <class Shared, int BlockSize, int Registers, class Body>
void launch_shaped(Queue& queue, int block_count, int wanted_size, Body body) {
  const int size = choose_team_size(wanted_size, BlockSize, team_variants);
  void (*function)(Body) = &run_shaped_block<BlockSize, Registers, Shared, Body>;
#if defined(WINNOW_TEAM_VARIANTS)
  if (size == team_variants[0]) function = &run_shaped_block<team_variants[0], Registers, Shared, Body>;
  if (size == team_variants[1]) function = &run_shaped_block<team_variants[1], Registers, Shared, Body>;
#endif
  launch_function(queue, reinterpret_cast<const void*>(function), block_count, size, &body);
}

}  // namespace winnow::gpu
