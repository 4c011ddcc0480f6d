// Puts one detector's banks into the form that kernels read: see RawBanks.
#pragma once

#include "host/banks/bank_sorting.h"

namespace winnow {

/// The bytes that `pack_banks` writes: a multiple of `memory_alignment`.
std::size_t packed_bytes(const SortedBanks& banks, Detector detector);

void pack_banks(const SortedBanks& banks, Detector detector, std::byte* destination);

}  // namespace winnow
