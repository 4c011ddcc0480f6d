// Runs a kernel of the emulated back end.
#pragma once

#include <cstdint>
#include <string>

#include "device/backend/emulated/emulation.h"
#include "device/backend/gpu/gpu.h"

namespace winnow::gpu {

/// Runs the blocks one after another on the calling thread, each as fibers, in an order that follows from the seed.
/// Throws if the threads of a block do not meet at the same barrier, ballot or shuffle, or if a check fails.
void run_on_fibers(const Grid& grid, const Emulation& settings, std::uint64_t seed);

/// Called by a thread of a kernel, it makes `run_on_fibers` throw. The thread's destructors do not run.
void abandon_kernel(std::string fault);

}  // namespace winnow::gpu
