// Sets of up to 32 members, as the bits of an int.
#pragma once

#include <cstdint>

#include "device/backend/team.h"
#include "device/primitives/math.h"

namespace winnow {

/// The set with one member, from 0 to 30. Lanes cannot shift each by its own amount, but a float's exponent does.
WINNOW_DEVICE inline Ints only_bit(Ints place) {
  return to_int(float_from_bits((place + float_format::exponent_bias) << float_format::mantissa_bits));
}

/// Whether bit `place` is set, from 0 to 31.
WINNOW_DEVICE inline Mask has_bit(Ints word, Ints place) {
  constexpr int half = 16;
  return (select(place < half, word, word >> half) & only_bit(place & (half - 1))) != 0;
}

WINNOW_DEVICE inline Ints one_if(Mask condition) { return select(condition, Ints{1}, Ints{0}); }

/// `atomic_or` on a column that lanes can read.
WINNOW_DEVICE inline void set_bits(int& word, std::uint32_t bits) {
  atomic_or(reinterpret_cast<std::uint32_t&>(word), bits);
}

}  // namespace winnow
