// What each reducer computes. A total `start`s empty, and `combine`s what comes `of` each element; the `neutral`
// element changes none. The total of some elements becomes a `State`, those `join`, and the last gives the `result`.
#pragma once

#include <array>
#include <cstring>
#include <limits>
#include <type_traits>

#include "device/arrays/jagged/launches.h"

namespace winnow::jagged {

/// Compilers make no vector code of bool.
template <class T>
using Stored = std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, T>;

template <class T>
Span<const Stored<T>> as_stored(Span<const T> values) {
  return {reinterpret_cast<const Stored<T>*>(values.data), values.size};
}

/// Selects by arithmetic, since the compiler would make a branch of a conditional.
template <class T>
WINNOW_DEVICE T either(bool takes_first, T first, T second) {
  using Bits = std::conditional_t<sizeof(T) == 1, std::uint8_t,
                                  std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>;
  Bits a = 0;
  Bits b = 0;
  memcpy(&a, &first, sizeof(T));
  memcpy(&b, &second, sizeof(T));
  b ^= (a ^ b) & (Bits{0} - static_cast<Bits>(takes_first));
  memcpy(&second, &b, sizeof(T));
  return second;
}

inline constexpr int stride_length = 8;
inline constexpr Index nowhere = std::numeric_limits<Index>::max();

template <class T, bool Masked>
struct Elements {
  Span<const T> values;
  Span<const std::uint8_t> mask;

  WINNOW_DEVICE T at(Index i, bool is_wanted, T otherwise) const {
    if constexpr (Masked) is_wanted &= mask[i] != 0;
    return either(is_wanted, values[i], otherwise);
  }

  /// A stride of booleans, all at once.
  WINNOW_DEVICE std::uint64_t bytes_in_word(Index begin, int count, T otherwise) const {
    constexpr std::uint64_t all_true = 0x0101010101010101;
    constexpr std::uint64_t low_bits = 0x7F * all_true;
    std::uint64_t word = 0;
    std::uint64_t wanted = all_true;
    memcpy(&word, &values[begin], sizeof(word));
    if constexpr (Masked) {
      memcpy(&wanted, &mask[begin], sizeof(wanted));
      // NumPy takes any byte but 0 for true.
      wanted = (((wanted & low_bits) + low_bits) | wanted) >> 7 & all_true;
    }
    wanted = 0xFF * (wanted & ~(all_true << 4 * count << 4 * count));
    return (word & wanted) | (all_true * static_cast<std::uint8_t>(otherwise) & ~wanted);
  }

  WINNOW_DEVICE std::array<T, stride_length> stride(Index begin, Index end, T otherwise) const {
    const auto count = static_cast<int>(min_of(end - begin, stride_length));
    std::array<T, stride_length> taken{};
    const bool is_whole = begin + stride_length <= values.size;
    if (is_whole && sizeof(T) == 1) {
      const std::uint64_t word = bytes_in_word(begin, count, otherwise);
      memcpy(taken.data(), &word, sizeof(word));
    } else if (is_whole) {
      WINNOW_VECTORISE
      for (int i = 0; i < stride_length; ++i) taken[i] = at(begin + i, i < count, otherwise);
    } else {
      for (int i = 0; i < stride_length; ++i) taken[i] = i < count ? at(begin + i, true, otherwise) : otherwise;
    }
    return taken;
  }

  WINNOW_DEVICE Index first_wanted(Index begin, Index end) const {
    while (Masked && begin < end && mask[begin] == 0) ++begin;
    return begin < end ? begin : nowhere;
  }
};

/// A fold whose state is its total.
template <class Rule>
struct Plain : Rule {
  using State = decltype(Rule{}.start());

  template <class Source>
  WINNOW_DEVICE State state_of(State total, const Source& /*elements*/, Index /*begin*/, Index /*end*/) const {
    return total;
  }
  WINNOW_DEVICE State join(State a, State b) const { return Rule::combine(a, b); }
  template <class Source>
  WINNOW_DEVICE State result(State state, const Source& /*elements*/, Index /*begin*/, Index /*end*/) const {
    return state;
  }
};

template <class T, class Total, bool Multiplies>
struct Arithmetic {
  /// Integers wrap around.
  using Working = std::conditional_t<std::is_integral_v<Total>, std::uint64_t, Total>;

  WINNOW_DEVICE Total start() const { return Multiplies ? 1 : 0; }
  WINNOW_DEVICE T neutral() const { return Multiplies ? 1 : 0; }
  WINNOW_DEVICE Total of(T value) const { return value; }
  WINNOW_DEVICE Total combine(Working a, Working b) const { return static_cast<Total>(Multiplies ? a * b : a + b); }
};

template <class T>
struct CountNonzero : Arithmetic<T, Index, false> {
  WINNOW_DEVICE Index of(T value) const { return value != 0 ? 1 : 0; }
};

template <class T, bool All>
struct Logical {
  WINNOW_DEVICE int start() const { return All ? 1 : 0; }
  WINNOW_DEVICE T neutral() const { return All ? 1 : 0; }
  WINNOW_DEVICE int of(T value) const { return value != 0 ? 1 : 0; }
  WINNOW_DEVICE int combine(int a, int b) const { return All ? a & b : a | b; }
};

template <class T, bool Largest>
struct Extreme {
  using Limits = std::numeric_limits<T>;
  static constexpr T highest = Limits::has_infinity ? Limits::infinity() : Limits::max();
  static constexpr T worst = !Largest ? highest : Limits::has_infinity ? static_cast<T>(-highest) : Limits::lowest();

  T initial = worst;

  WINNOW_DEVICE static bool beats(T challenger, T holder) {
    return Largest ? challenger > holder : challenger < holder;
  }
  WINNOW_DEVICE T start() const { return initial; }
  WINNOW_DEVICE T neutral() const { return initial; }
  WINNOW_DEVICE T of(T value) const { return value; }
  WINNOW_DEVICE T combine(T a, T b) const { return beats(b, a) ? b : a; }
};

/// argmin and argmax. They find the best value first, and then look for that in the one tile that had it.
template <class T, bool Largest>
struct PlaceOfExtreme : Extreme<T, Largest> {
  struct State {
    T best;
    Index tile_begin;
    /// The first element that the mask lets in. It wins if it is NaN, or if nothing beats the worst value.
    Index first_wanted;
  };

  template <class Source>
  WINNOW_DEVICE State state_of(T best, const Source& elements, Index begin, Index end) const {
    return {best, begin, elements.first_wanted(begin, end)};
  }
  WINNOW_DEVICE State join(State a, State b) const {
    State state = this->beats(b.best, a.best) ? b : a;
    state.first_wanted = min_of(a.first_wanted, b.first_wanted);
    return state;
  }
  template <class Source>
  WINNOW_DEVICE Index result(State state, const Source& elements, Index begin, Index end) const {
    if (state.first_wanted == nowhere) return -1;
    const T first = elements.values[state.first_wanted];
    const bool is_nan = !(first <= first);  // NOLINT(misc-redundant-expression)
    if (is_nan || state.best == this->neutral()) return state.first_wanted - begin;
    for (Index i = state.tile_begin; i < end; i += stride_length) {
      const auto stride = elements.stride(i, end, this->neutral());
      int place = stride_length;
      WINNOW_VECTORISE
      for (int step = 0; step < stride_length; ++step)
        place = min(place, either(stride[step] == state.best, step, stride_length));
      if (place < stride_length) return i + place - begin;
    }
    return -1;
  }
};

}  // namespace winnow::jagged
