// Puts one detector's banks into the form that kernels read: see RawBanks.
#pragma once

#include <span>

#include "host/bank.h"

namespace winnow {

/// The bytes that `pack_banks` writes: a multiple of `memory_alignment`.
std::size_t packed_bytes(std::span<const Bank> banks);

void pack_banks(std::span<const Bank> banks, std::byte* destination);

}  // namespace winnow
