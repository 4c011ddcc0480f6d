// Lanes in two SIMD registers. Include lanes.h instead.
//
// A kernel is mostly long chains of instructions that each wait for the one before. With a second, independent chain
// in between, the processor has work during those waits.
#pragma once

#include "device/backend/cpu/lanes_simd.h"

namespace winnow {

struct Mask {
  simd::Mask low;
  simd::Mask high;

  Mask() = default;
  template <std::same_as<bool> Bool>
  Mask(Bool value) : low(value), high(value) {}
  Mask(simd::Mask first, simd::Mask second) : low(first), high(second) {}

  friend Mask operator&&(Mask a, Mask b) { return {a.low && b.low, a.high && b.high}; }
  friend Mask operator||(Mask a, Mask b) { return {a.low || b.low, a.high || b.high}; }
  friend Mask operator!(Mask a) { return {!a.low, !a.high}; }
};

/// The halves have names, since GCC would not keep an array of them in registers.
template <class T>
struct Paired {
  simd::Vector<T> low;
  simd::Vector<T> high;

  Paired() = default;
  template <std::same_as<T> Scalar>
  Paired(Scalar value) : low(value), high(value) {}
  Paired(simd::Vector<T> first, simd::Vector<T> second) : low(first), high(second) {}

  friend Paired operator+(Paired a, Paired b) { return {a.low + b.low, a.high + b.high}; }
  friend Paired operator-(Paired a, Paired b) { return {a.low - b.low, a.high - b.high}; }
  friend Paired operator*(Paired a, Paired b) { return {a.low * b.low, a.high * b.high}; }
  friend Paired operator-(Paired a) { return {-a.low, -a.high}; }
  Paired& operator+=(Paired other) { return *this = *this + other; }
  Paired& operator-=(Paired other) { return *this = *this - other; }
  Paired& operator*=(Paired other) { return *this = *this * other; }

  friend Mask operator==(Paired a, Paired b) { return {a.low == b.low, a.high == b.high}; }
  friend Mask operator<(Paired a, Paired b) { return {a.low < b.low, a.high < b.high}; }
  friend Mask operator<=(Paired a, Paired b) { return {a.low <= b.low, a.high <= b.high}; }
  friend Mask operator!=(Paired a, Paired b) { return !(a == b); }
  friend Mask operator>(Paired a, Paired b) { return b < a; }
  friend Mask operator>=(Paired a, Paired b) { return b <= a; }
};

using Floats = Paired<float>;
using Ints = Paired<int>;

inline Floats operator/(Floats a, Floats b) { return {a.low / b.low, a.high / b.high}; }
inline Ints operator&(Ints a, Ints b) { return {a.low & b.low, a.high & b.high}; }
inline Ints operator|(Ints a, Ints b) { return {a.low | b.low, a.high | b.high}; }
inline Ints operator<<(Ints a, int bits) { return {a.low << bits, a.high << bits}; }
inline Ints operator>>(Ints a, int bits) { return {a.low >> bits, a.high >> bits}; }
inline Ints operator<<(Ints a, Ints bits) { return {a.low << bits.low, a.high << bits.high}; }
inline Ints operator>>(Ints a, Ints bits) { return {a.low >> bits.low, a.high >> bits.high}; }

inline constexpr int lane_count = 2 * simd::lane_count;

inline Ints lane_numbers() { return {simd::lane_numbers(), simd::lane_numbers() + simd::lane_count}; }

template <class T>
Paired<T> load_lanes(const T* place) {
  return {simd::load_lanes(place), simd::load_lanes(place + simd::lane_count)};
}

template <class T>
void store_lanes(T* place, Paired<T> values) {
  store_lanes(place, values.low);
  store_lanes(place + simd::lane_count, values.high);
}

template <class T>
Paired<T> gather_lanes(const T* base, Ints index) {
  return {gather_lanes(base, index.low), gather_lanes(base, index.high)};
}

template <class T>
Paired<T> gather_nearby_lanes(const T* base, Ints index) {
  return {gather_nearby_lanes(base, index.low), gather_nearby_lanes(base, index.high)};
}

template <class T>
std::array<Paired<T>, 4> gather_four_lanes(const T* base, Ints index) {
  const auto low = gather_four_lanes(base, index.low);
  const auto high = gather_four_lanes(base, index.high);
  return {{{low[0], high[0]}, {low[1], high[1]}, {low[2], high[2]}, {low[3], high[3]}}};
}

inline int compress_lanes(int* place, Mask keep, Ints values) {
  const int count = compress_lanes(place, keep.low, values.low);
  return count + compress_lanes(place + count, keep.high, values.high);
}

inline bool any(Mask mask) { return any(mask.low || mask.high); }
inline bool all(Mask mask) { return all(mask.low && mask.high); }

template <class T>
T lowest(Paired<T> values) {
  return lowest(min(values.low, values.high));
}

template <class T>
T highest(Paired<T> values) {
  return highest(max(values.low, values.high));
}

template <class T>
std::array<T, lane_count> to_array(Paired<T> values) {
  std::array<T, lane_count> array;
  store_lanes(array.data(), values);
  return array;
}

template <class Body, class... T>
void for_lanes_in(Mask mask, Body&& body, Paired<T>... values) {
  simd::for_bits_in(bits_of(mask.low) | bits_of(mask.high) << simd::lane_count, body, to_array(values)...);
}

inline Floats select(Mask condition, Floats if_true, Floats if_false) {
  return {select(condition.low, if_true.low, if_false.low), select(condition.high, if_true.high, if_false.high)};
}

inline Ints select(Mask condition, Ints if_true, Ints if_false) {
  return {select(condition.low, if_true.low, if_false.low), select(condition.high, if_true.high, if_false.high)};
}

inline Ints running_sums(Ints values, Ints& total) {
  const simd::Ints low = running_sums(values.low, total.low);
  const simd::Ints high = running_sums(values.high, total.low);
  total.high = total.low;
  return {low, high};
}

inline Floats min(Floats a, Floats b) { return {min(a.low, b.low), min(a.high, b.high)}; }
inline Floats max(Floats a, Floats b) { return {max(a.low, b.low), max(a.high, b.high)}; }
inline Ints min(Ints a, Ints b) { return {min(a.low, b.low), min(a.high, b.high)}; }
inline Ints max(Ints a, Ints b) { return {max(a.low, b.low), max(a.high, b.high)}; }

inline Floats abs(Floats x) { return {abs(x.low), abs(x.high)}; }
inline Ints abs(Ints x) { return {abs(x.low), abs(x.high)}; }
inline Floats sqrt(Floats x) { return {sqrt(x.low), sqrt(x.high)}; }
inline Floats floor(Floats x) { return {floor(x.low), floor(x.high)}; }
inline Floats fma(Floats a, Floats b, Floats c) { return {fma(a.low, b.low, c.low), fma(a.high, b.high, c.high)}; }

inline Ints to_int(Floats x) { return {to_int(x.low), to_int(x.high)}; }
inline Floats to_float(Ints x) { return {to_float(x.low), to_float(x.high)}; }
inline Ints bits_of(Floats x) { return {bits_of(x.low), bits_of(x.high)}; }
inline Floats float_from_bits(Ints bits) { return {float_from_bits(bits.low), float_from_bits(bits.high)}; }

}  // namespace winnow
