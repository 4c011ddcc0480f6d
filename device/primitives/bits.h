// Sets of up to 32 members, as the bits of an int.
#pragma once

#include <cstdint>

#include "device/backend/team.h"
#include "device/primitives/math.h"

namespace winnow {

/// Whether bit `place` is set, from 0 to 31.
WINNOW_DEVICE inline Mask has_bit(Ints word, Ints place) { return (word >> place & 1) != 0; }

WINNOW_DEVICE inline Ints one_if(Mask condition) { return select(condition, Ints{1}, Ints{0}); }

/// `atomic_or` on a column that lanes can read.
WINNOW_DEVICE inline void set_bits(int& word, std::uint32_t bits) {
  atomic_or(reinterpret_cast<std::uint32_t&>(word), bits);
}

}  // namespace winnow
