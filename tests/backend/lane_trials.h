// Applies each operation on lanes, and each function built on them, on the device.
#pragma once

#include <vector>

#include "device/event_model/axis.h"
#include "device/primitives/bins.h"

namespace winnow::testing {

enum class Operation {
  // These give the bits of a float,
  add,
  subtract,
  multiply,
  divide,
  negate,
  update,
  multiply_then_add,
  fma,
  min,
  max,
  min_with_zero,
  max_with_zero,
  abs,
  sqrt,
  floor,
  to_float,
  select,
  clamp,
  with_sign_of,
  polynomial,
  exp,
  log,
  atan2,
  // and these an integer.
  to_int,
  bin_of,
  compare_floats,
  compare_ints,
  combine_masks,
  int_arithmetic,
  int_bits,
  int_shifts,
  int_extremes,
};

template <class I, class T>
WINNOW_HOST_DEVICE I comparisons(T a, T b) {
  const auto bit = [](auto mask, int value) { return select(mask, I{value}, I{0}); };
  return bit(a < b, 1) | bit(a <= b, 2) | bit(a == b, 4) | bit(a != b, 8) | bit(a >= b, 16) | bit(a > b, 32);
}

/// `F` is float or Floats.
template <class F>
WINNOW_HOST_DEVICE auto apply(Operation operation, F a, F b, F c) {
  using I = decltype(bits_of(a));
  // Small enough to be multiplied, and often equal.
  const I i = bits_of(a) >> 17;
  const I j = bits_of(b) >> 17;
  // clang-format off
  switch (operation) {
    case Operation::add: return bits_of(a + b);
    case Operation::subtract: return bits_of(a - b);
    case Operation::multiply: return bits_of(a * b);
    case Operation::divide: return bits_of(a / b);
    case Operation::negate: return bits_of(-a);
    case Operation::update: return bits_of(((a += b) *= c) -= b);
    case Operation::multiply_then_add: return bits_of(a * b + c);
    case Operation::fma: return bits_of(fma(a, b, c));
    case Operation::min: return bits_of(min(a, b));
    case Operation::max: return bits_of(max(a, b));
    case Operation::min_with_zero: return bits_of(min(a, F{0.F}));
    case Operation::max_with_zero: return bits_of(max(a, F{0.F}));
    case Operation::abs: return bits_of(abs(a));
    case Operation::sqrt: return bits_of(sqrt(a));
    case Operation::floor: return bits_of(floor(a));
    case Operation::to_float: return bits_of(to_float(bits_of(a)));
    case Operation::select: return bits_of(select(c > 0.F, a, float_from_bits(bits_of(b))));
    case Operation::clamp: return bits_of(clamp(a, -1.F, 2.F));
    case Operation::with_sign_of: return bits_of(with_sign_of(square(a), b));
    case Operation::polynomial: return bits_of(polynomial(a, 1.F, 2.F, 3.F));
    case Operation::exp: return bits_of(exp(a));
    case Operation::log: return bits_of(log(a));
    case Operation::atan2: return bits_of(atan2(a, b));
    case Operation::to_int: return to_int(a);
    case Operation::bin_of: return bin_of<Axis<-8, 8, 32>>(a);
    case Operation::compare_floats: return comparisons<I>(a, b);
    case Operation::compare_ints: return comparisons<I>(i, j);
    case Operation::combine_masks: return select((a < b && !(b < c)) || (i == j && true) || false, i, j + 1);
    case Operation::int_arithmetic: return i * j + -i - abs(j);
    case Operation::int_bits: return (i & j) << 3 | j >> 9;
    case Operation::int_shifts: return (bits_of(a) >> (j & 31)) | (i & 255) << (bits_of(c) & 15);
    case Operation::int_extremes: return min(i, j) * 3 + max(i, j);
  }
  // clang-format on
  return I{0};
}

struct Operands {
  float a;
  float b;
  float c;
};

/// `apply` on the device's lanes.
std::vector<int> apply_on_device(Operation operation, const std::vector<Operands>& operands);

}  // namespace winnow::testing
