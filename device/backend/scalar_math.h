// Arithmetic on single values that gives the same bits on every back end. lanes.h has the same functions for lanes.
#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <cstring>

#include "device/backend/portability.h"

namespace winnow {

/// `if_true` where the condition holds, else `if_false`.
template <class T>
WINNOW_HOST_DEVICE constexpr T select(bool condition, T if_true, T if_false) {
  return condition ? if_true : if_false;
}

namespace detail {

/// Given a bound that they know, GPU compilers use an instruction to which −0 is less than 0, unlike on a CPU.
WINNOW_HOST_DEVICE inline void hide_from_gpu_compiler([[maybe_unused]] float& bound) {
#if defined(__CUDA_ARCH__)
  asm("" : "+f"(bound));
#elif defined(__HIP_DEVICE_COMPILE__)
  asm("" : "+v"(bound));
#endif
}

}  // namespace detail

/// `min` and `max` give `b` if either argument is NaN, so put the bound last.
WINNOW_HOST_DEVICE constexpr float min(float a, float b) {
  if (!__builtin_is_constant_evaluated()) detail::hide_from_gpu_compiler(b);
  return a < b ? a : b;
}
WINNOW_HOST_DEVICE constexpr float max(float a, float b) {
  if (!__builtin_is_constant_evaluated()) detail::hide_from_gpu_compiler(b);
  return a > b ? a : b;
}
WINNOW_HOST_DEVICE constexpr int min(int a, int b) { return a < b ? a : b; }
WINNOW_HOST_DEVICE constexpr int max(int a, int b) { return a > b ? a : b; }

WINNOW_HOST_DEVICE inline float abs(float x) { return ::fabsf(x); }
WINNOW_HOST_DEVICE constexpr int abs(int x) { return x < 0 ? -x : x; }
WINNOW_HOST_DEVICE inline float sqrt(float x) { return ::sqrtf(x); }
WINNOW_HOST_DEVICE inline float floor(float x) { return ::floorf(x); }
/// a·b + c, rounded once.
WINNOW_HOST_DEVICE inline float fma(float a, float b, float c) { return ::fmaf(a, b, c); }

/// The largest magnitude that `to_int` gives: the last float below 2³¹.
inline constexpr float largest_int_as_float = 2147483520.F;

/// Rounds towards zero and saturates. NaN gives the lower limit.
WINNOW_HOST_DEVICE constexpr int to_int(float x) {
  return static_cast<int>(min(max(x, -largest_int_as_float), largest_int_as_float));
}
WINNOW_HOST_DEVICE constexpr float to_float(int x) { return static_cast<float>(x); }

WINNOW_HOST_DEVICE inline int count_bits(int x) {
#if defined(__CUDA_ARCH__)
  return __popc(x);
#else
  return __builtin_popcount(x);
#endif
}

WINNOW_HOST_DEVICE inline int bits_of(float x) {
  int bits = 0;
  ::memcpy(&bits, &x, sizeof bits);
  return bits;
}

WINNOW_HOST_DEVICE inline float float_from_bits(int bits) {
  float x = 0;
  ::memcpy(&x, &bits, sizeof x);
  return x;
}

}  // namespace winnow
