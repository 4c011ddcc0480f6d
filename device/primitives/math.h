// Elementary functions from +, ×, ÷ and fma alone, because no two maths libraries give the same bits.
// `T` is float or Floats.
#pragma once

#include "device/backend/lanes.h"

namespace winnow {

inline constexpr float pi = 3.14159265F;
inline constexpr float infinity = __builtin_huge_valf();

template <class T>
WINNOW_HOST_DEVICE T square(T x) {
  return x * x;
}

/// Limits `x` to the range from `low` to `high`. NaN gives `low`.
template <class T, class Bound>
WINNOW_HOST_DEVICE T clamp(T x, Bound low, Bound high) {
  return min(max(x, T{low}), T{high});
}

/// `magnitude` with the sign of `sign`, where 0 counts as positive.
template <class T>
WINNOW_HOST_DEVICE T with_sign_of(T magnitude, T sign) {
  return select(sign < 0.F, -magnitude, magnitude);
}

/// c₀ + c₁x + c₂x² + …
template <class T, class... Rest>
WINNOW_HOST_DEVICE T polynomial(T x, float constant, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return T{constant};
  } else {
    return fma(x, polynomial(x, rest...), T{constant});
  }
}

namespace float_format {
inline constexpr int mantissa_bits = 23;
inline constexpr int exponent_bias = 127;
// ln 2 in two parts, the first of which is short enough to be multiplied exactly.
inline constexpr float ln2_high = 0.693359375F;
inline constexpr float ln2_low = -2.12194440e-4F;
}  // namespace float_format

/// eˣ to 2 parts in 10⁷. The argument is limited to ±87, so the result is always a normal number.
template <class T>
WINNOW_HOST_DEVICE T exp(T x) {
  using namespace float_format;
  constexpr float limit = 87.F;
  constexpr float log2_e = 1.44269504F;
  x = clamp(x, -limit, limit);
  const T twos = floor(fma(x, T{log2_e}, T{0.5F}));
  const T rest = fma(twos, T{-ln2_low}, fma(twos, T{-ln2_high}, x));
  const T series = polynomial(rest, 1.F, 1.F, 1.F / 2, 1.F / 6, 1.F / 24, 1.F / 120, 1.F / 720, 1.F / 5040);
  return series * float_from_bits((to_int(twos) + exponent_bias) << mantissa_bits);
}

/// ln x to 3 parts in 10⁷. Anything below the smallest normal number, NaN included, counts as that number.
template <class T>
WINNOW_HOST_DEVICE T log(T x) {
  using namespace float_format;
  constexpr float smallest_normal = 1.17549435e-38F;
  constexpr int bits_of_root_half = 0x3F3504F3;
  // x = 2ⁿ·m with m between √½ and √2, and ln m = 2 artanh s.
  const auto bits = bits_of(max(x, T{smallest_normal}));
  const auto twos = (bits - bits_of_root_half) >> mantissa_bits;
  const T m = float_from_bits(bits - twos * (1 << mantissa_bits));
  const T s = (m - 1.F) / (m + 1.F);
  const T series = s * polynomial(s * s, 2.F, 2.F / 3, 2.F / 5, 2.F / 7, 2.F / 9);
  return fma(to_float(twos), T{ln2_high}, fma(to_float(twos), T{ln2_low}, series));
}

/// The angle of (x, y), from −π to π, to 10⁻⁶. The origin gives 0.
template <class T>
WINNOW_HOST_DEVICE T atan2(T y, T x) {
  constexpr float tan_eighth_pi = 0.41421356F;
  const T small = min(abs(x), abs(y));
  const T large = max(abs(x), abs(y));
  // Turning by π/4 where needed brings the tangent within the reach of a short series.
  const auto is_rotated = small > tan_eighth_pi * large;
  const T t =
      select(is_rotated, small - large, small) / select(is_rotated, small + large, select(large > 0.F, large, T{1.F}));
  T angle = t * polynomial(t * t, 1.F, -1.F / 3, 1.F / 5, -1.F / 7, 1.F / 9, -1.F / 11, 1.F / 13);
  angle = select(is_rotated, angle + pi / 4, angle);
  angle = select(abs(y) > abs(x), pi / 2 - angle, angle);
  return with_sign_of(select(x < 0.F, pi - angle, angle), y);
}

}  // namespace winnow
