// From floats to whole numbers and back. Every float has a number, so there is no list of outliers: where the steps get
// finer than floats are, the numbers go on through the bit patterns, up to infinity and NaN.
#pragma once

#include <cstdint>

#include "device/backend/scalar_math.h"

namespace winnow::codec {

struct Quantiser {
  enum Mode : int { absolute, relative, lossless, integers, mode_count };

  static constexpr int mantissa_bits = 23;
  static constexpr int min_step_exponent = -149;
  static constexpr int max_step_exponent = 103;

  Mode mode;
  /// In `absolute` mode the step is 2 to this power. In `relative` mode so many bits of the mantissa are rounded away.
  int exponent;

  constexpr bool is_valid() const {
    if (mode == absolute) return exponent >= min_step_exponent && exponent <= max_step_exponent;
    return mode == relative ? exponent >= 1 && exponent <= mantissa_bits
                            : mode > 0 && mode < mode_count && exponent == 0;
  }

  WINNOW_HOST_DEVICE std::uint32_t number_of(std::uint32_t bits) const {
    if (mode == integers) return bits;
    const std::uint32_t size = bits & ~sign_bit;
    if (mode != absolute) return (mode == relative ? rounded(size) : size) << 1 | bits >> 31;

    // Adding 2²³ steps rounds to whole steps.
    const std::uint32_t coarse = coarse_bits();
    const std::uint32_t steps =
        size < coarse ? bits_in(float_in(size) + float_in(coarse)) - coarse : size - coarse + min_normal;
    return bits >= sign_bit ? 0 - steps : steps;
  }

  WINNOW_HOST_DEVICE std::uint32_t bits_of_number(std::uint32_t number) const {
    if (mode == integers) return number;
    if (mode != absolute) return (mode == relative ? restored(number >> 1) : number >> 1) | number << 31;

    const std::uint32_t coarse = coarse_bits();
    const std::uint32_t steps = number >= sign_bit ? 0 - number : number;
    const std::uint32_t size =
        steps < min_normal ? bits_in(float_in(coarse + steps) - float_in(coarse)) : steps - min_normal + coarse;
    return size | (number & sign_bit);
  }

 private:
  static constexpr std::uint32_t sign_bit = 1U << 31;
  static constexpr std::uint32_t min_normal = 1U << mantissa_bits;
  /// From here on, rounding up could give infinity.
  static constexpr std::uint32_t last_binade = 254U << mantissa_bits;

  WINNOW_HOST_DEVICE static float float_in(std::uint32_t bits) { return float_from_bits(static_cast<int>(bits)); }
  WINNOW_HOST_DEVICE static std::uint32_t bits_in(float value) { return static_cast<std::uint32_t>(bits_of(value)); }

  /// The bits of the smallest float whose neighbours are a whole step apart.
  WINNOW_HOST_DEVICE std::uint32_t coarse_bits() const {
    return static_cast<std::uint32_t>(exponent - min_step_exponent + 1) << mantissa_bits;
  }

  /// Subnormal numbers have no bits to spare, and stay exact like the largest.
  WINNOW_HOST_DEVICE std::uint32_t rounded(std::uint32_t size) const {
    const std::uint32_t within = size < min_normal ? min_normal : size < last_binade ? size : last_binade;
    return min_normal + ((within - min_normal + (1U << (exponent - 1))) >> exponent) + (size - within);
  }

  WINNOW_HOST_DEVICE std::uint32_t restored(std::uint32_t number) const {
    const std::uint32_t last = rounded(last_binade);
    const std::uint32_t within = number < min_normal ? min_normal : number < last ? number : last;
    return min_normal + ((within - min_normal) << exponent) + (number - within);
  }
};

}  // namespace winnow::codec
