// The few operations of a GPU that team_gpu.h is written in. Each of the two headers below gives, in winnow::gpu:
//
//     warp_size()                        32 or 64
//     barrier()                          waits for every thread of the block, and makes their writes visible
//     ballot(members, vote)              the lanes of this warp whose vote is true
//     shuffle(members, word, lane)       the word of another lane of this warp
//     count_work(items)                  tells a profiler that the block is to share out this many items
//     count_event()                      tells it that the block has an event of its own, for its means per event
//     end_round()                        tells it that the lanes meet again here, after each has worked on an item
//     count_lanes(set), first_lane(set)
//     atomic_add, atomic_or, atomic_min
//     fetch_add(place, value)            gives the old value, which depends on the schedule and must not reach a result
//     load_wide(place), store_wide       moves 128 bits at once, at a multiple of 16 bytes
//     launch<Shared>(queue, block_count, block_size, body), which queues body(Thread, Shared&) on every thread
//     launch_shaped<Shared, BlockSize, Registers>(queue, block_count, wanted_size, body), the same with launch bounds
//
// `members` names all the lanes of the warp, which are fewer in a block's last warp. All of them must make the call.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace winnow::gpu {

/// One bit for each lane of a warp.
using LaneSet = std::uint64_t;

using Wide = std::array<float, 4>;

struct Thread {
  int block;
  int block_size;
  int rank;  // within the block
};

// What every supported GPU allows.
inline constexpr int smallest_warp = 32;
inline constexpr int largest_block = 1024;
inline constexpr std::size_t largest_shared_bytes = 48 << 10;
inline constexpr std::size_t largest_argument_bytes = 4 << 10;

}  // namespace winnow::gpu

#if defined(__CUDACC__) || defined(__HIP__)
#include "device/backend/gpu/gpu_hardware.h"
#else
// Host code of a CUDA or HIP build gets here too. It compiles, but does not link if it launches a kernel.
#include "device/backend/emulated/gpu_emulated.h"
#endif
