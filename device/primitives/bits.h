// Sets of up to 32 members, as the bits of an int.
#pragma once

#include <cstdint>

#include "device/backend/team.h"
#include "device/primitives/math.h"

namespace winnow {

/// Whether bit `place` is set, from 0 to 31.
WINNOW_DEVICE inline Mask has_bit(Ints word, Ints place) { return (word >> place & 1) != 0; }

WINNOW_DEVICE inline Ints one_if(Mask condition) { return select(condition, Ints{1}, Ints{0}); }

/// `count_bits` in each lane, for a word whose top bit is 0.
WINNOW_DEVICE inline Ints count_bits_in(Ints word) {
  const Ints in_pairs = word - (word >> 1 & 0x55555555);
  const Ints in_fours = (in_pairs & 0x33333333) + (in_pairs >> 2 & 0x33333333);
  const Ints in_bytes = (in_fours + (in_fours >> 4)) & 0x0F0F0F0F;
  const Ints in_halves = in_bytes + (in_bytes >> 8);
  return (in_halves + (in_halves >> 16)) & 0xFF;
}

/// `atomic_or` on a column that lanes can read.
WINNOW_DEVICE inline void set_bits(int& word, std::uint32_t bits) {
  atomic_or(reinterpret_cast<std::uint32_t&>(word), bits);
}

}  // namespace winnow
