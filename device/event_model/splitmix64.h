#pragma once

#include <cstdint>

#include "device/backend/portability.h"

namespace winnow {

/// A bijection in which every bit of the input reaches every bit of the output (the finaliser of SplitMix64).
WINNOW_HOST_DEVICE constexpr std::uint64_t scramble(std::uint64_t x) {
  x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9;
  x = (x ^ x >> 27) * 0x94D049BB133111EB;
  return x ^ x >> 31;
}

}  // namespace winnow
