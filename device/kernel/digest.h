// Hashes of tables, by which runs on different back ends are compared.
#pragma once

#include <cstdint>

#include "device/event_model/table_layout.h"
#include "device/kernel/launch.h"

namespace winnow {

/// A bijection in which every bit of the input reaches every bit of the output (the finaliser of SplitMix64).
WINNOW_HOST_DEVICE constexpr std::uint64_t scramble(std::uint64_t x) {
  x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9;
  x = (x ^ x >> 27) * 0x94D049BB133111EB;
  return x ^ x >> 31;
}

/// Queues the hashing of one buffer into `Slot::digest`, in each event in which `producer` is done. The hash covers
/// every value and its place, but not the capacity. All NaNs count as one value, and so do both zeros.
void launch_digest(Queue& queue, const Pass& pass, int buffer, StepMask producer, const TableLayout& layout);

}  // namespace winnow
