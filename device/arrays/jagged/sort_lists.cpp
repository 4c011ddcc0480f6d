// A merge sort of all lists at once. A thread finds by bisection where its part of a merged run starts, so a long list
// keeps as many threads busy as many short ones.
#include "device/arrays/jagged/sort_lists.h"

#include <type_traits>
#include <utility>

#include "device/arrays/jagged/launches.h"

namespace winnow::jagged {
namespace {

constexpr Index first_run = 16;

template <class T>
struct Order {
  bool ascending;

  WINNOW_DEVICE static bool is_number(T x) {
    return !std::is_floating_point_v<T> || x <= x;  // NOLINT(misc-redundant-expression)
  }
  WINNOW_DEVICE bool is_before(T a, T b) const { return is_number(b) & !(ascending ? a >= b : a <= b); }
};

template <class T>
struct Runs {
  Span<T> keys;
  Span<Index> elements;
};

template <class T>
struct RankInRuns {
  Offsets offsets;
  Span<const T> values;
  Order<T> order;
  Runs<T> out;

  WINNOW_DEVICE void operator()(Index list, Index begin, Index end) const {
    for (Index i = begin; i < end; ++i) {
      const Index run_begin = i - ((i - offsets[list]) & (first_run - 1));
      const Index run_end = min_of(run_begin + first_run, offsets[list + 1]);
      Index place = run_begin;
      for (Index other = run_begin; other < run_end; ++other) {
        const bool is_lower = order.is_before(values[other], values[i]);
        const bool is_higher = order.is_before(values[i], values[other]);
        place += is_lower | ((other < i) & !is_higher);
      }
      out.keys[place] = values[i];
      out.elements[place] = i;
    }
  }
};

template <class T>
struct MergeRuns {
  Offsets offsets;
  Index run;
  Order<T> order;
  Runs<T> in;
  Runs<T> out;

  WINNOW_DEVICE void operator()(Index list, Index begin, Index end) const {
    while (begin < end) {
      const Index low = begin - ((begin - offsets[list]) & (2 * run - 1));
      const Index middle = min_of(low + run, offsets[list + 1]);
      const Index high = min_of(middle + run, offsets[list + 1]);
      merge(low, middle, high, begin, min_of(end, high));
      begin = high;
    }
  }

  WINNOW_DEVICE void merge(Index low, Index middle, Index high, Index begin, Index end) const {
    // With the left run taken up to `left`, the right one is taken up to `sum - left`.
    const Index sum = begin + middle;
    Index left = first_where(max_of(low, sum - high), min_of(middle, begin),
                             [&](Index taken) { return order.is_before(in.keys[sum - taken - 1], in.keys[taken]); });
    for (Index place = begin, right = sum - left; place < end; ++place) {
      const bool takes_right = left == middle || (right < high && order.is_before(in.keys[right], in.keys[left]));
      const Index from = takes_right ? right : left;
      out.keys[place] = in.keys[from];
      out.elements[place] = in.elements[from];
      right += takes_right ? 1 : 0;
      left += takes_right ? 0 : 1;
    }
  }
};

}  // namespace

template <class T>
void sort_lists(Job& job, Offsets offsets, Index longest, Span<const T> values, bool ascending, Span<Index> out) {
  int merges = 0;
  while (first_run << merges < longest) ++merges;
  const Index spare = merges > 0 ? out.size : 0;
  Runs<T> current{job.allocate<T>(out.size), out};
  Runs<T> other{job.allocate<T>(spare), job.allocate<Index>(spare)};
  if (merges % 2 == 1) std::swap(current, other);

  for_each_piece(job, offsets, out.size, RankInRuns<T>{offsets, values, {ascending}, current});
  for (int merge = 0; merge < merges; ++merge) {
    for_each_piece(job, offsets, out.size, MergeRuns<T>{offsets, first_run << merge, {ascending}, current, other});
    std::swap(current, other);
  }
}

template void sort_lists(Job&, Offsets, Index, Span<const float>, bool, Span<Index>);
template void sort_lists(Job&, Offsets, Index, Span<const double>, bool, Span<Index>);
template void sort_lists(Job&, Offsets, Index, Span<const std::int32_t>, bool, Span<Index>);
template void sort_lists(Job&, Offsets, Index, Span<const std::int64_t>, bool, Span<Index>);
template void sort_lists(Job&, Offsets, Index, Span<const bool>, bool, Span<Index>);

}  // namespace winnow::jagged
