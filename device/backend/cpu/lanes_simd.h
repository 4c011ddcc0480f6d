// Lanes in one SIMD register, on Highway. Include lanes.h instead.
#pragma once

// Vectors of unknown size cannot be members of a struct, so those targets fall back to NEON or to plain arrays.
// Highway 1.0.3 does not compile with AVX3_DL as its baseline, as on Zen 5 and Sapphire Rapids.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV | HWY_AVX3_DL)
// x86-64-v3 lacks these instructions, and Highway would give it neither AVX2 nor fused multiply-adds.
#define HWY_DISABLE_PCLMUL_AES
#include <hwy/highway.h>

#if defined(__AVX2__) && defined(__FMA__) && defined(__BMI2__) && defined(__F16C__)
static_assert(HWY_TARGET <= HWY_AVX2, "Highway does not use the instructions that -march allows");
#endif

#include <array>
#include <bit>

#include "device/backend/scalar_math.h"

namespace winnow::simd {

namespace hn = hwy::HWY_NAMESPACE;
inline constexpr hn::ScalableTag<float> float_tag;
inline constexpr hn::ScalableTag<int> int_tag;

// GCC keeps a const struct in memory, not in registers, unless some member of it is mutable.
struct Mask {
  mutable hn::Mask<hn::ScalableTag<float>> raw;

  Mask() : Mask(false) {}
  template <std::same_as<bool> Bool>
  Mask(Bool value) : raw(hn::RebindMask(float_tag, hn::Set(int_tag, value ? 1 : 0) == hn::Set(int_tag, 1))) {}
  explicit Mask(decltype(raw) mask) : raw(mask) {}

  friend Mask operator&&(Mask a, Mask b) { return Mask{hn::And(a.raw, b.raw)}; }
  friend Mask operator||(Mask a, Mask b) { return Mask{hn::Or(a.raw, b.raw)}; }
  friend Mask operator!(Mask a) { return Mask{hn::Not(a.raw)}; }
};

/// What `Floats` and `Ints` share. A scalar converts only from exactly `T`, so a stray double does not compile.
template <class T>
struct Vector {
  static constexpr hn::ScalableTag<T> tag{};
  mutable hn::Vec<hn::ScalableTag<T>> raw;

  Vector() : raw(hn::Zero(tag)) {}
  template <std::same_as<T> Scalar>
  Vector(Scalar value) : raw(hn::Set(tag, value)) {}
  explicit Vector(decltype(raw) vector) : raw(vector) {}

  friend Vector operator+(Vector a, Vector b) { return Vector{hn::Add(a.raw, b.raw)}; }
  friend Vector operator-(Vector a, Vector b) { return Vector{hn::Sub(a.raw, b.raw)}; }
  friend Vector operator*(Vector a, Vector b) { return Vector{hn::Mul(a.raw, b.raw)}; }
  friend Vector operator-(Vector a) { return Vector{hn::Neg(a.raw)}; }
  Vector& operator+=(Vector other) { return *this = *this + other; }
  Vector& operator-=(Vector other) { return *this = *this - other; }
  Vector& operator*=(Vector other) { return *this = *this * other; }

  friend Mask operator==(Vector a, Vector b) { return Mask{hn::RebindMask(float_tag, hn::Eq(a.raw, b.raw))}; }
  friend Mask operator<(Vector a, Vector b) { return Mask{hn::RebindMask(float_tag, hn::Lt(a.raw, b.raw))}; }
  friend Mask operator!=(Vector a, Vector b) { return !(a == b); }
  friend Mask operator>(Vector a, Vector b) { return b < a; }
  friend Mask operator>=(Vector a, Vector b) { return b <= a; }
  friend Mask operator<=(Vector a, Vector b) {
    if constexpr (std::same_as<T, float>) {
      return Mask{hn::Le(a.raw, b.raw)};
    } else {
      return !(b < a);
    }
  }
};

using Floats = Vector<float>;
using Ints = Vector<int>;

inline Floats operator/(Floats a, Floats b) { return Floats{hn::Div(a.raw, b.raw)}; }
inline Ints operator&(Ints a, Ints b) { return Ints{hn::And(a.raw, b.raw)}; }
inline Ints operator|(Ints a, Ints b) { return Ints{hn::Or(a.raw, b.raw)}; }
inline Ints operator<<(Ints a, int bits) { return Ints{hn::ShiftLeftSame(a.raw, bits)}; }
inline Ints operator>>(Ints a, int bits) { return Ints{hn::ShiftRightSame(a.raw, bits)}; }
inline Ints operator<<(Ints a, Ints bits) { return Ints{hn::Shl(a.raw, bits.raw)}; }
inline Ints operator>>(Ints a, Ints bits) { return Ints{hn::Shr(a.raw, bits.raw)}; }

/// In each lane, the value of the lane that `lanes` names.
template <class T>
Vector<T> from_lanes(Vector<T> values, Ints lanes) {
  return Vector<T>{hn::TableLookupLanes(values.raw, hn::IndicesFromVec(values.tag, lanes.raw))};
}

inline constexpr int lane_count = sizeof(Floats) / sizeof(float);

inline Ints lane_numbers() { return Ints{hn::Iota(int_tag, 0)}; }

inline Floats load_lanes(const float* place) { return Floats{hn::LoadU(float_tag, place)}; }
inline Ints load_lanes(const int* place) { return Ints{hn::LoadU(int_tag, place)}; }

template <class T>
void store_lanes(T* place, Vector<T> values) {
  hn::StoreU(values.raw, values.tag, place);
}

template <class T>
Vector<T> gather_lanes(const T* base, Ints index) {
  return Vector<T>{hn::GatherIndex(Vector<T>::tag, base, index.raw)};
}

#if HWY_TARGET == HWY_SCALAR
template <class T>
std::array<Vector<T>, 4> gather_four_lanes(const T* base, Ints index) {
  return {gather_lanes(base, index), gather_lanes(base + 1, index), gather_lanes(base + 2, index),
          gather_lanes(base + 3, index)};
}
#else
/// A vector whose blocks of four lanes start at every fourth of the `rows`.
template <class Tag, class T>
hn::Vec<Tag> load_blocks(Tag tag, const T* base, const int* rows) {
  if constexpr (hn::MaxLanes(tag) == 4) {
    return hn::LoadU(tag, base + *rows);
  } else {
    constexpr hn::Half<Tag> half;
    return hn::Combine(tag, load_blocks(half, base, rows + hn::MaxLanes(half)), load_blocks(half, base, rows));
  }
}

/// One load for each lane and a transposition, which together cost no more than a single gather.
template <class T>
std::array<Vector<T>, 4> gather_four_lanes(const T* base, Ints index) {
  using Result = Vector<T>;
  constexpr auto tag = Result::tag;
  std::array<int, lane_count> rows;
  store_lanes(rows.data(), index);
  // Reading the rows back from memory is quicker than taking them out of the register one by one.
  asm("" : "+m"(rows));
  const auto block = [&](int lane) { return load_blocks(tag, base, &rows[lane]); };
  const auto low_even = hn::InterleaveLower(tag, block(0), block(2));
  const auto low_odd = hn::InterleaveLower(tag, block(1), block(3));
  const auto high_even = hn::InterleaveUpper(tag, block(0), block(2));
  const auto high_odd = hn::InterleaveUpper(tag, block(1), block(3));
  return {Result{hn::InterleaveLower(tag, low_even, low_odd)}, Result{hn::InterleaveUpper(tag, low_even, low_odd)},
          Result{hn::InterleaveLower(tag, high_even, high_odd)}, Result{hn::InterleaveUpper(tag, high_even, high_odd)}};
}
#endif

inline constexpr int bits_per_lane_number = 4;

/// For each mask of up to eight lanes, the numbers of its lanes side by side.
inline constexpr auto lanes_of_mask = [] {
  std::array<int, 256> table{};
  for (int mask = 0; mask < std::ssize(table); ++mask) {
    for (int lane = 7; lane >= 0; --lane) {
      if ((mask >> lane & 1) != 0) table[mask] = table[mask] << bits_per_lane_number | lane;
    }
  }
  return table;
}();

/// The mask as an integer, in which bit i stands for lane i.
inline std::uint32_t bits_of(Mask mask) {
  std::array<std::uint8_t, sizeof(std::uint64_t)> bytes{};
  hn::StoreMaskBits(float_tag, mask.raw, bytes.data());
  // Reading more bytes than were just stored would stall the processor.
  return lane_count > 8 ? bytes[0] | bytes[1] << 8 : bytes[0];
}

/// Stores the lanes of the mask side by side and returns their number. It may overwrite a whole vector.
inline int compress_lanes(int* place, Mask keep, Ints values) {
  if constexpr (lane_count > 8) {
    // Compressing straight to memory is very slow on AMD's processors.
    store_lanes(place, Ints{hn::Compress(values.raw, hn::RebindMask(int_tag, keep.raw))});
    return static_cast<int>(hn::CountTrue(float_tag, keep.raw));
  } else {
    // Highway has a table like ours, but GCC copies it to the stack on every call.
    const std::uint32_t mask = bits_of(keep);
    const Ints packed = lanes_of_mask[mask];
    const Ints lanes = packed >> lane_numbers() * bits_per_lane_number;
    store_lanes(place, from_lanes(values, lanes & (lane_count - 1)));
    return std::popcount(mask);
  }
}

inline bool any(Mask mask) { return !hn::AllFalse(float_tag, mask.raw); }
inline bool all(Mask mask) { return hn::AllTrue(float_tag, mask.raw); }

template <class T>
Vector<T> gather_nearby_lanes(const T* base, Ints index) {
  const int first = hn::GetLane(index.raw);
  const Ints steps = index - first;
  if (all((steps & -lane_count) == 0)) [[likely]] {
    return from_lanes(load_lanes(base + first), steps);
  }
  return gather_lanes(base, index);
}

/// The smallest and the largest of the lanes, none of which may be NaN.
template <class T>
T lowest(Vector<T> values) {
  return hn::GetLane(hn::MinOfLanes(values.tag, values.raw));
}

template <class T>
T highest(Vector<T> values) {
  return hn::GetLane(hn::MaxOfLanes(values.tag, values.raw));
}

/// Calls `body` with the value that each array has at each set bit.
template <class Body, class... Arrays>
void for_bits_in(std::uint32_t bits, Body&& body, const Arrays&... arrays) {
  for (; bits != 0; bits &= bits - 1) body(arrays[std::countr_zero(bits)]...);
}

/// Calls `body` with the value that each argument has in each lane of the mask.
template <class Body, class... T>
void for_lanes_in(Mask mask, Body&& body, Vector<T>... values) {
  for_bits_in(bits_of(mask), body, std::bit_cast<std::array<T, lane_count>>(values)...);
}

inline Floats select(Mask condition, Floats if_true, Floats if_false) {
  return Floats{hn::IfThenElse(condition.raw, if_true.raw, if_false.raw)};
}

inline Ints select(Mask condition, Ints if_true, Ints if_false) {
  // GCC spends a second instruction on each blend of integers.
  const auto as_floats = [](Ints values) { return hn::BitCast(float_tag, values.raw); };
  return Ints{hn::BitCast(int_tag, hn::IfThenElse(condition.raw, as_floats(if_true), as_floats(if_false)))};
}

/// Gives each lane `total` plus the values in the lanes before it, then adds all the values to every lane of `total`.
inline Ints running_sums(Ints values, Ints& total) {
  Ints sums = values;
#if HWY_TARGET != HWY_SCALAR
  // Shifts are cheap, but stay within blocks of four lanes.
  sums += Ints{hn::ShiftLeftLanes<1>(int_tag, sums.raw)};
  sums += Ints{hn::ShiftLeftLanes<2>(int_tag, sums.raw)};
  WINNOW_UNROLL
  for (int step = 4; step < lane_count; step *= 2) {
    const Ints earlier_block_end = (lane_numbers() | 3) - step;
    sums += select(earlier_block_end > 0, from_lanes(sums, earlier_block_end & (lane_count - 1)), 0);
  }
#endif
  const Ints before = total + (sums - values);
  total += from_lanes(sums, lane_count - 1);
  return before;
}

// Only on x86 do the instructions treat NaN and the two zeros as the scalar functions do.
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSSE3
inline Floats min(Floats a, Floats b) { return Floats{hn::Min(a.raw, b.raw)}; }
inline Floats max(Floats a, Floats b) { return Floats{hn::Max(a.raw, b.raw)}; }
#else
inline Floats min(Floats a, Floats b) { return select(a < b, a, b); }
inline Floats max(Floats a, Floats b) { return select(a > b, a, b); }
#endif
inline Ints min(Ints a, Ints b) { return Ints{hn::Min(a.raw, b.raw)}; }
inline Ints max(Ints a, Ints b) { return Ints{hn::Max(a.raw, b.raw)}; }

inline Floats abs(Floats x) { return Floats{hn::Abs(x.raw)}; }
inline Ints abs(Ints x) { return Ints{hn::Abs(x.raw)}; }
inline Floats sqrt(Floats x) { return Floats{hn::Sqrt(x.raw)}; }

#if HWY_ARCH_ARM_A64 || (HWY_ARCH_X86 && HWY_TARGET <= HWY_SSE4)
inline Floats floor(Floats x) { return Floats{hn::Floor(x.raw)}; }
#else
// Without the instruction, Highway's Floor turns −0 into 0.
inline Floats floor(Floats x) { return Floats{hn::CopySign(hn::Floor(x.raw), x.raw)}; }
#endif

inline Floats fma(Floats a, Floats b, Floats c) {
#if HWY_NATIVE_FMA
  return Floats{hn::MulAdd(a.raw, b.raw, c.raw)};
#else
  // Without the instruction, Highway's MulAdd rounds twice.
  std::array<float, lane_count> result{};
  float* next = result.data();
  for_lanes_in(
      true, [&](float x, float y, float z) { *next++ = winnow::fma(x, y, z); }, a, b, c);
  return load_lanes(result.data());
#endif
}

inline Ints to_int(Floats x) {
  const Floats in_range = min(max(x, -largest_int_as_float), largest_int_as_float);
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSSE3
  // Highway's conversion spends four more instructions on numbers that are out of range.
  using Converted [[gnu::vector_size(sizeof(Ints))]] = int;
  Ints result;
  result.raw.raw = reinterpret_cast<decltype(result.raw.raw)>(__builtin_convertvector(in_range.raw.raw, Converted));
  return result;
#else
  return Ints{hn::ConvertTo(int_tag, in_range.raw)};
#endif
}
inline Floats to_float(Ints x) { return Floats{hn::ConvertTo(float_tag, x.raw)}; }
inline Ints bits_of(Floats x) { return Ints{hn::BitCast(int_tag, x.raw)}; }
inline Floats float_from_bits(Ints bits) { return Floats{hn::BitCast(float_tag, bits.raw)}; }

}  // namespace winnow::simd
