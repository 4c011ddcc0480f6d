// No thread folds more than 256 things. A longer list is cut into tiles from its start, and those into tiles of tiles,
// so the order of a float sum depends on the list alone.
#include "device/primitives/jagged/reduce_lists.h"

#include <array>

#include "device/primitives/jagged/launches.h"

namespace winnow::jagged {
namespace {

constexpr int bits_per_level = 8;
constexpr int most_levels = 5;

WINNOW_HOST_DEVICE constexpr Index tile_at(int level) { return Index{1} << (level * bits_per_level); }

// A fold has a `State`, which `start`s empty. `of` makes that of one element, and `join` adds a later one.

template <class Total, bool Multiplies>
struct Arithmetic {
  using State = Total;
  /// Integers wrap around.
  using Working = std::conditional_t<std::is_integral_v<Total>, std::uint64_t, Total>;

  WINNOW_DEVICE State start() const { return Multiplies ? 1 : 0; }
  template <class T>
  WINNOW_DEVICE State of(T value, Index /*place*/) const {
    return value;
  }
  WINNOW_DEVICE State join(Working a, Working b) const { return static_cast<State>(Multiplies ? a * b : a + b); }
  WINNOW_DEVICE State result(State state) const { return state; }
};

struct CountNonzero : Arithmetic<Index, false> {
  template <class T>
  WINNOW_DEVICE State of(T value, Index /*place*/) const {
    return value != T{} ? 1 : 0;
  }
};

template <bool All>
struct Logical {
  using State = bool;

  WINNOW_DEVICE State start() const { return All; }
  template <class T>
  WINNOW_DEVICE State of(T value, Index /*place*/) const {
    return value != T{};
  }
  WINNOW_DEVICE State join(State a, State b) const { return (All ? a & b : a | b) != 0; }
  WINNOW_DEVICE State result(State state) const { return state; }
};

template <bool Largest, class T>
WINNOW_DEVICE bool beats(T challenger, T holder) {
  return Largest ? challenger > holder : challenger < holder;
}

template <class T, bool Largest>
struct Extreme {
  using State = T;
  T initial;

  WINNOW_DEVICE State start() const { return initial; }
  WINNOW_DEVICE State of(T value, Index /*place*/) const { return value; }
  WINNOW_DEVICE State join(State a, State b) const { return beats<Largest>(b, a) ? b : a; }
  WINNOW_DEVICE State result(State state) const { return state; }
};

template <class T, bool Largest>
struct PlaceOfExtreme {
  /// Of the best number, and of a NaN in front of all others.
  struct State {
    T value;
    Index place;
    Index leading_nan;
  };

  WINNOW_DEVICE State start() const { return {T{}, -1, -1}; }
  WINNOW_DEVICE State of(T value, Index place) const {
    const bool is_number = !std::is_floating_point_v<T> || value <= value;  // NOLINT(misc-redundant-expression)
    return {value, is_number ? place : -1, is_number ? -1 : place};
  }
  WINNOW_DEVICE State join(State a, State b) const {
    const bool wins = (b.place >= 0) & ((a.place < 0) | beats<Largest>(b.value, a.value));
    // Arithmetic, since a branch on who wins would be guessed wrongly.
    const std::array<T, 2> values{a.value, b.value};
    return {values[wins], a.place + wins * (b.place - a.place),
            (a.place & a.leading_nan) < 0 ? b.leading_nan : a.leading_nan};
  }
  WINNOW_DEVICE Index result(State state) const { return state.leading_nan >= 0 ? state.leading_nan : state.place; }
};

template <class T, class Fold>
struct Tree {
  using State = typename Fold::State;

  Offsets offsets;
  Span<const T> values;
  Span<const bool> mask;
  Fold fold;
  /// Each stretch of a tile's length sees the start of at most one first tile, and of one later tile.
  std::array<Span<State>, most_levels> tiles{};

  WINNOW_DEVICE State& tile(int level, Index list_begin, Index begin) const {
    return tiles[level - 1][2 * (begin >> (level * bits_per_level)) + (begin == list_begin ? 1 : 0)];
  }

  /// Folds the tiles of a level, or with 0 the elements.
  WINNOW_DEVICE State folded(int level, Index list_begin, Index begin, Index end) const {
    State state = fold.start();
    if (level > 0) {
      for (Index i = begin; i < end; i += tile_at(level)) state = fold.join(state, tile(level, list_begin, i));
    } else if (mask.size == 0) {
      for (Index i = begin; i < end; ++i) state = fold.join(state, fold.of(values[i], i - list_begin));
    } else {
      for (Index i = begin; i < end; ++i) {
        state = fold.join(state, mask[i] ? fold.of(values[i], i - list_begin) : fold.start());
      }
    }
    return state;
  }
};

template <class T, class Fold>
struct FoldTiles {
  Tree<T, Fold> tree;
  int level;

  WINNOW_DEVICE void operator()(Index stretch) const {
    const Index length = tile_at(level);
    const Index begin = stretch * length;
    const Index end = least(begin + length, tree.offsets[tree.offsets.size - 1]);
    if (begin >= end) return;
    const Index first = list_at(tree.offsets, begin);
    const Index last = list_at(tree.offsets, end - 1);
    fold_tile(first, begin + ((tree.offsets[first] - begin) & (length - 1)));
    if (last != first) fold_tile(last, tree.offsets[last]);
  }

  WINNOW_DEVICE void fold_tile(Index list, Index begin) const {
    const Index list_begin = tree.offsets[list];
    const Index list_end = tree.offsets[list + 1];
    if (list_end - list_begin <= tile_at(level) || begin >= list_end) return;
    tree.tile(level, list_begin, begin) =
        tree.folded(level - 1, list_begin, begin, least(begin + tile_at(level), list_end));
  }
};

template <class T, class Fold, class Result>
struct FoldLists {
  Tree<T, Fold> tree;
  Span<Result> out;

  WINNOW_DEVICE void operator()(Index list) const {
    const Index begin = tree.offsets[list];
    const Index end = tree.offsets[list + 1];
    int level = 0;
    while (end - begin > tile_at(level + 1)) ++level;
    out[list] = tree.fold.result(tree.folded(level, begin, begin, end));
  }
};

template <class T, class Fold, class Result>
void reduce(Job& job, Tree<T, Fold> tree, Index longest, Span<Result> out) {
  for (int level = 1; longest > tile_at(level); ++level) {
    const Index stretches = parts_of(tree.values.size, tile_at(level));
    tree.tiles.at(level - 1) = job.allocate<typename Fold::State>(2 * stretches);
    for_each_item(job, stretches, FoldTiles<T, Fold>{tree, level});
  }
  for_each_item(job, out.size, FoldLists<T, Fold, Result>{tree, out});
}

}  // namespace

template <class T>
void Reducers<T>::sum(Job& job, Offsets offsets, Index longest, Values values, Keep mask, Span<Total> out) {
  reduce(job, Tree<T, Arithmetic<Total, false>>{offsets, values, mask, {}}, longest, out);
}

template <class T>
void Reducers<T>::prod(Job& job, Offsets offsets, Index longest, Values values, Keep mask, Span<Total> out) {
  reduce(job, Tree<T, Arithmetic<Total, true>>{offsets, values, mask, {}}, longest, out);
}

template <class T>
void Reducers<T>::min(Job& job, Offsets offsets, Index longest, Values values, Keep mask, T initial, Span<T> out) {
  reduce(job, Tree<T, Extreme<T, false>>{offsets, values, mask, {initial}}, longest, out);
}

template <class T>
void Reducers<T>::max(Job& job, Offsets offsets, Index longest, Values values, Keep mask, T initial, Span<T> out) {
  reduce(job, Tree<T, Extreme<T, true>>{offsets, values, mask, {initial}}, longest, out);
}

template <class T>
void Reducers<T>::argmin(Job& job, Offsets offsets, Index longest, Values values, Keep mask, Span<Index> out) {
  reduce(job, Tree<T, PlaceOfExtreme<T, false>>{offsets, values, mask, {}}, longest, out);
}

template <class T>
void Reducers<T>::argmax(Job& job, Offsets offsets, Index longest, Values values, Keep mask, Span<Index> out) {
  reduce(job, Tree<T, PlaceOfExtreme<T, true>>{offsets, values, mask, {}}, longest, out);
}

template <class T>
void Reducers<T>::count_nonzero(Job& job, Offsets offsets, Index longest, Values values, Keep mask, Span<Index> out) {
  reduce(job, Tree<T, CountNonzero>{offsets, values, mask, {}}, longest, out);
}

template <class T>
void Reducers<T>::any(Job& job, Offsets offsets, Index longest, Values values, Keep mask, Span<bool> out) {
  reduce(job, Tree<T, Logical<false>>{offsets, values, mask, {}}, longest, out);
}

template <class T>
void Reducers<T>::all(Job& job, Offsets offsets, Index longest, Values values, Keep mask, Span<bool> out) {
  reduce(job, Tree<T, Logical<true>>{offsets, values, mask, {}}, longest, out);
}

template struct Reducers<float>;
template struct Reducers<double>;
template struct Reducers<std::int32_t>;
template struct Reducers<std::int64_t>;
template struct Reducers<bool>;

}  // namespace winnow::jagged
