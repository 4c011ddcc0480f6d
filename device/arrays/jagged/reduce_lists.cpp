// No thread folds more than 256 things. A longer list is cut into tiles from its start, and those into tiles of tiles,
// so the order of a float sum depends on the list alone.
#include "device/arrays/jagged/reduce_lists.h"

#include <array>

#include "device/arrays/jagged/folds.h"
#include "device/arrays/jagged/launches.h"

namespace winnow::jagged {
namespace {

constexpr int bits_per_level = 8;
constexpr int max_levels = 5;

WINNOW_HOST_DEVICE constexpr Index tile_at(int level) { return Index{1} << (level * bits_per_level); }

template <class Fold, class Source>
struct Tree {
  using State = typename Fold::State;

  Offsets offsets;
  Source elements;
  Fold fold;
  /// Each stretch of a tile's length sees the start of at most one first tile, and of one later tile.
  std::array<Span<State>, max_levels> tiles{};

  WINNOW_DEVICE State& tile(int level, Index list_begin, Index begin) const {
    return tiles[level - 1][2 * (begin >> (level * bits_per_level)) + (begin == list_begin ? 1 : 0)];
  }

  /// A processor guesses wrongly where a short list ends, so this goes in whole strides.
  WINNOW_DEVICE State in_order(Index begin, Index end) const {
    auto total = fold.start();
    Index i = begin;
    do {
      const auto stride = elements.stride(i, end, fold.neutral());
      if constexpr (std::is_integral_v<decltype(total)> && sizeof(stride) > stride_length) {
        WINNOW_VECTORISE
        for (int step = 0; step < stride_length; ++step) total = fold.combine(total, fold.of(stride[step]));
      } else {
        for (const auto value : stride) total = fold.combine(total, fold.of(value));
      }
    } while ((i += stride_length) < end);
    return fold.state_of(total, elements, begin, end);
  }

  /// Folds a whole tile of elements, in columns that do not wait for each other.
  WINNOW_DEVICE State in_columns(Index begin) const {
    constexpr int width = 16;
    std::array<decltype(fold.start()), width> totals{};
    for (auto& total : totals) total = fold.start();
    for (Index row = begin; row < begin + tile_at(1); row += width) {
      WINNOW_VECTORISE
      for (int column = 0; column < width; ++column)
        totals[column] = fold.combine(totals[column], fold.of(elements.at(row + column, true, fold.neutral())));
    }
    auto total = fold.start();
    for (const auto column : totals) total = fold.combine(total, column);
    return fold.state_of(total, elements, begin, begin + tile_at(1));
  }

  WINNOW_DEVICE State of_tiles(int level, Index list_begin, Index begin, Index end) const {
    State state = tile(level, list_begin, begin);
    while ((begin += tile_at(level)) < end) state = fold.join(state, tile(level, list_begin, begin));
    return state;
  }
};

/// Folds the tile that holds a multiple of the tiles' length, and a last one behind it that holds none.
template <class SomeTree>
struct FoldTiles {
  static constexpr Index marks_per_item = 32;

  SomeTree tree;
  int level;

  WINNOW_DEVICE void operator()(Index item) const {
    const Index length = tile_at(level);
    const Index first = item * marks_per_item * length;
    const Index stop = min_of(first + marks_per_item * length, tree.offsets[tree.offsets.size - 1]);
    Index list = -1;
    for (Index mark = first; mark < stop; mark += length) {
      if (tree.offsets[list + 1] <= mark) list = list_at(tree.offsets, mark, max_of(list, 0));
      const Index list_begin = tree.offsets[list];
      const Index list_end = tree.offsets[list + 1];
      if (list_end - list_begin <= length) continue;
      const Index begin = mark - ((mark - list_begin) & (length - 1));
      fold_tile(list_begin, begin, min_of(begin + length, list_end));
      if (begin + length < list_end && list_end <= mark + length) fold_tile(list_begin, begin + length, list_end);
    }
  }

  WINNOW_DEVICE void fold_tile(Index list_begin, Index begin, Index end) const {
    auto& state = tree.tile(level, list_begin, begin);
    if (level > 1) {
      state = tree.of_tiles(level - 1, list_begin, begin, end);
    } else {
      state = end - begin == tile_at(1) ? tree.in_columns(begin) : tree.in_order(begin, end);
    }
  }
};

template <class SomeTree, class Result>
struct FoldLists {
  SomeTree tree;
  Span<Result> out;

  WINNOW_DEVICE void operator()(Index list) const {
    const Index begin = tree.offsets[list];
    const Index end = tree.offsets[list + 1];
    int level = 0;
    while (end - begin > tile_at(level + 1)) ++level;
    const auto state = level > 0 ? tree.of_tiles(level, begin, begin, end) : tree.in_order(begin, end);
    out[list] = tree.fold.result(state, tree.elements, begin, end);
  }
};

template <class SomeTree, class Result>
void fold_all(Job& job, SomeTree tree, Index longest, Span<Result> out) {
  using Tiles = FoldTiles<SomeTree>;
  for (int level = 1; longest > tile_at(level); ++level) {
    const Index stretches = parts_of(tree.elements.values.size, tile_at(level));
    tree.tiles.at(level - 1) = job.allocate<typename SomeTree::State>(2 * stretches);
    for_each_item(job, parts_of(stretches, Tiles::marks_per_item), Tiles{tree, level});
  }
  for_each_item(job, out.size, FoldLists<SomeTree, Result>{tree, out});
}

template <class Fold, class T, class Result>
void reduce(Job& job, Fold fold, Offsets offsets, Index longest, Span<const T> values, Span<const bool> mask,
            Span<Result> out) {
  using All = Elements<Stored<T>, false>;
  using Some = Elements<Stored<T>, true>;
  if (mask.size == 0) return fold_all(job, Tree<Fold, All>{offsets, {as_stored(values)}, fold}, longest, out);
  fold_all(job, Tree<Fold, Some>{offsets, {as_stored(values), as_stored(mask)}, fold}, longest, out);
}

}  // namespace

template <class T>
void Reducers<T>::sum(Job& job, Offsets offsets, Index longest, Values values, Keep mask, Span<Total> out) {
  reduce(job, Plain<Arithmetic<Stored<T>, Total, false>>{}, offsets, longest, values, mask, out);
}

template <class T>
void Reducers<T>::prod(Job& job, Offsets offsets, Index longest, Values values, Keep mask, Span<Total> out) {
  reduce(job, Plain<Arithmetic<Stored<T>, Total, true>>{}, offsets, longest, values, mask, out);
}

template <class T>
void Reducers<T>::min(Job& job, Offsets offsets, Index longest, Values values, Keep mask, T initial, Span<T> out) {
  reduce(job, Plain<Extreme<Stored<T>, false>>{{initial}}, offsets, longest, values, mask, out);
}

template <class T>
void Reducers<T>::max(Job& job, Offsets offsets, Index longest, Values values, Keep mask, T initial, Span<T> out) {
  reduce(job, Plain<Extreme<Stored<T>, true>>{{initial}}, offsets, longest, values, mask, out);
}

template <class T>
void Reducers<T>::argmin(Job& job, Offsets offsets, Index longest, Values values, Keep mask, Span<Index> out) {
  reduce(job, PlaceOfExtreme<Stored<T>, false>{}, offsets, longest, values, mask, out);
}

template <class T>
void Reducers<T>::argmax(Job& job, Offsets offsets, Index longest, Values values, Keep mask, Span<Index> out) {
  reduce(job, PlaceOfExtreme<Stored<T>, true>{}, offsets, longest, values, mask, out);
}

template <class T>
void Reducers<T>::count_nonzero(Job& job, Offsets offsets, Index longest, Values values, Keep mask, Span<Index> out) {
  reduce(job, Plain<CountNonzero<Stored<T>>>{}, offsets, longest, values, mask, out);
}

template <class T>
void Reducers<T>::any(Job& job, Offsets offsets, Index longest, Values values, Keep mask, Span<bool> out) {
  reduce(job, Plain<Logical<Stored<T>, false>>{}, offsets, longest, values, mask, out);
}

template <class T>
void Reducers<T>::all(Job& job, Offsets offsets, Index longest, Values values, Keep mask, Span<bool> out) {
  reduce(job, Plain<Logical<Stored<T>, true>>{}, offsets, longest, values, mask, out);
}

template struct Reducers<float>;
template struct Reducers<double>;
template struct Reducers<std::int32_t>;
template struct Reducers<std::int64_t>;
template struct Reducers<bool>;

}  // namespace winnow::jagged
