// The two ways to share an array out among teams, whatever the lengths of its lists.
#pragma once

#include "device/arrays/jagged/arrays.h"
#include "device/backend/team.h"

namespace winnow::jagged {

inline constexpr int team_size = 128;
inline constexpr int items_per_team = 1024;

struct NoScratch {};

WINNOW_HOST_DEVICE constexpr Index min_of(Index a, Index b) { return a < b ? a : b; }
WINNOW_HOST_DEVICE constexpr Index max_of(Index a, Index b) { return a > b ? a : b; }
WINNOW_HOST_DEVICE constexpr Index parts_of(Index whole, Index part) { return (whole + part - 1) / part; }

/// The first index from `low` up to `high` at which `is_beyond` holds. It must hold at all later ones too.
template <class IsBeyond>
WINNOW_DEVICE Index first_where(Index low, Index high, IsBeyond&& is_beyond) {
  while (low < high) {
    const Index middle = low + (high - low) / 2;
    const bool beyond = is_beyond(middle);
    high = beyond ? middle : high;
    low = beyond ? low : middle + 1;
  }
  return low;
}

/// The list that holds an element. The search is shorter if that lies close behind an `earlier` one.
WINNOW_DEVICE inline Index list_at(Offsets offsets, Index element, Index earlier = 0) {
  constexpr Index leap = 16;
  constexpr int max_leaps = 16;
  const auto is_beyond = [&](Index list) { return offsets[list + 1] > element; };
  const Index lists = offsets.size - 1;
  for (int i = 0; i < max_leaps && earlier > 0 && earlier + leap < lists; ++i, earlier += leap) {
    if (is_beyond(earlier + leap)) return first_where(earlier, earlier + leap, is_beyond);
  }
  return first_where(0, lists, is_beyond);
}

namespace detail {

template <class Body>
struct Items {
  Index count;
  Body body;

  WINNOW_DEVICE void operator()(const Team& team, int index, NoScratch& /*scratch*/) const {
    const Index first = Index{index} * items_per_team;
    // A copy, which no store of the body can be thought to change.
    const Body own = body;
    team.for_each(static_cast<int>(min_of(count - first, items_per_team)), [&](int item) { own(first + item); });
  }
};

template <class Body>
struct Pieces {
  static constexpr Index elements = 128;

  Offsets offsets;
  Index count;
  Body body;

  WINNOW_DEVICE void operator()(Index run) const {
    const Index end = min_of((run + 1) * elements, count);
    Index list = list_at(offsets, run * elements);
    for (Index begin = run * elements; begin < end; ++list) {
      // A few empty lists are stepped over, and many are searched past.
      constexpr Index few = 16;
      if (offsets[min_of(list + few, offsets.size - 1)] <= begin) list = list_at(offsets, begin);
      const Index stop = min_of(offsets[list + 1], end);
      if (stop > begin) body(list, begin, stop);
      begin = stop;
    }
  }
};

}  // namespace detail

/// Queues `body(i)` for each i below `count`.
template <class Body>
void for_each_item(Job& job, Index count, const Body& body) {
  launch_teams<NoScratch>(job.queue, static_cast<int>(parts_of(count, items_per_team)), team_size,
                          detail::Items<Body>{count, body});
}

/// Queues `body(list, begin, end)` for pieces of lists that cover the `count` elements once. Each thread gets as many
/// elements as the next.
template <class Body>
void for_each_piece(Job& job, Offsets offsets, Index count, const Body& body) {
  using Pieces = detail::Pieces<Body>;
  for_each_item(job, parts_of(count, Pieces::elements), Pieces{offsets, count, body});
}

namespace detail {

/// What a team's scan writes: its last sum goes to another place, since the next team's first lies there.
struct TileSums {
  Span<Index> sums;
  Index first;
  int count;
  Index& total;

  WINNOW_DEVICE Index& operator[](int item) const { return item < count ? sums[first + item] : total; }
};

template <class Count>
struct ScanTiles {
  Count count;
  Span<Index> sums;
  Span<Index> tile_sums;

  WINNOW_DEVICE void operator()(const Team& team, int tile, NoScratch& /*scratch*/) const {
    const Index first = Index{tile} * items_per_team;
    const int items = static_cast<int>(min_of(sums.size - 1 - first, items_per_team));
    const auto counted = [&](int item) { return static_cast<int>(min_of(count(first + item), INT32_MAX)); };
    team.scan(items, counted, TileSums{sums, first, items, tile_sums[tile]});
  }
};

struct ScanTileSums {
  Span<Index> tile_sums;

  WINNOW_DEVICE void operator()(const Team& team, int /*index*/, NoScratch& /*scratch*/) const {
    team.scan(
        static_cast<int>(tile_sums.size - 1), [&](int tile) { return static_cast<int>(tile_sums[tile]); }, tile_sums);
  }
};

struct AddTileSums {
  Span<Index> sums;
  Span<Index> tile_sums;

  WINNOW_DEVICE void operator()(Index item) const {
    sums[item] = item + 1 < sums.size ? sums[item] + tile_sums[item / items_per_team] : tile_sums[tile_sums.size - 1];
  }
};

}  // namespace detail

/// Sets `sums[i]` to the sum of `count(j)` over j < i. If the last is 2³¹ − 1, the counts were too large.
template <class Count>
void scan(Job& job, const Count& count, Span<Index> sums) {
  const Index tiles = parts_of(sums.size - 1, items_per_team);
  const Span<Index> tile_sums = job.allocate<Index>(tiles + 1);
  launch_teams<NoScratch>(job.queue, static_cast<int>(tiles), team_size,
                          detail::ScanTiles<Count>{count, sums, tile_sums});
  launch_teams<NoScratch>(job.queue, 1, team_size, detail::ScanTileSums{tile_sums});
  for_each_item(job, sums.size, detail::AddTileSums{sums, tile_sums});
}

}  // namespace winnow::jagged
