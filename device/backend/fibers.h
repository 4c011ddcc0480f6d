// Runs a kernel of the emulated back end.
#pragma once

#include <cstdint>

#include "device/backend/emulation.h"
#include "device/backend/gpu.h"

namespace winnow::gpu {

/// Runs the blocks one after another on the calling thread, each as fibers, in an order that follows from the seed.
/// Throws if the threads of a block do not meet at the same barrier, ballot or shuffle.
void run_on_fibers(const Grid& grid, const Emulation& settings, std::uint64_t seed);

}  // namespace winnow::gpu
