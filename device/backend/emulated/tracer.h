// Sees every access and basic block of an emulated kernel. Kernels are compiled with the instrumentation of
// ThreadSanitizer and of coverage, and tracer.cpp stands in for the libraries that those would call.
#pragma once

#include <optional>

#include "device/backend/emulated/access_checker.h"
#include "device/backend/emulated/warp_counter.h"

namespace winnow::gpu {

/// What watches one launch.
struct Tracer {
  KernelMemory memory;
  std::optional<AccessChecker> checker;
  std::optional<WarpCounter> counter;
  /// The thread that is running.
  int rank = 0;
  AddressRange stack;
};

/// Null except while a kernel's own code runs and is traced: the host may call instrumented inline functions too.
extern constinit thread_local Tracer* tracer;

}  // namespace winnow::gpu
