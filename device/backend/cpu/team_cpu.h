// The team as one CPU thread. Include team.h instead.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <utility>

#include "device/backend/lanes.h"
#include "device/backend/runtime.h"
#include "device/backend/team_shape.h"

// A kernel is compiled as one function, except where checks would make that take minutes.
#if defined(WINNOW_CHECKED)
#define WINNOW_INLINE_ALL
#else
#define WINNOW_INLINE_ALL [[gnu::flatten]]
#endif

namespace winnow {

class Team {
 public:
  /// Whether each phase of an algorithm is a kernel of its own.
  static constexpr bool launches_each_phase = false;
  /// How many members do best to share a short list: see device/primitives/shares.h.
  static constexpr int members_per_list = 1;

  /// Calls `body(i)` for each i below `n`, in no particular order.
  template <class Body>
  void for_each(int n, Body&& body) const {
    for (int i = 0; i < n; ++i) body(i);
  }

  /// Calls `body(Lanes)` for the items below `n`, a vector at a time and in no particular order.
  template <class Body>
  void for_each_lanes(int n, Body&& body) const {
    sweep(0, n, body);
  }

  /// Calls `body()` on one member.
  template <class Body>
  void once(Body&& body) const {
    body();
  }

  /// Folds `value(i)` into `identity`. The order is not defined, so `combine` must be exact: integers only.
  template <std::integral T, class Value, class Combine>
  T reduce(int n, T identity, Value&& value, Combine&& combine) const {
    T result = identity;
    for (int i = 0; i < n; ++i) result = combine(result, value(i));
    return result;
  }

  /// Sets `offsets[i]`, for i up to and including `n`, to the sum of `count(j)` over j < i, and returns the last.
  /// Counts are not negative, and sums saturate. `count(i)` is called once, and may read `offsets[i]`.
  template <class Count, class Offsets>
  int scan(int n, Count&& count, Offsets&& offsets) const {
    const auto saturated = [](std::int64_t sum) { return static_cast<int>(std::min(sum, largest_sum)); };
    std::int64_t sum = 0;
    for (int i = 0; i < n; ++i) {
      const int counted = count(i);
      offsets[i] = saturated(sum);
      sum += counted;
    }
    return offsets[n] = saturated(sum);
  }

  /// Lists in `kept`, in order, each i for which `keep(i)` holds, and returns their number. `keep(i)` is called once.
  /// `kept` needs room for `n`.
  template <class Keep, class Kept>
  int compact(int n, Keep&& keep, Kept&& kept) const {
    int size = 0;
    for (int i = 0; i < n; ++i) {
      const bool wanted = keep(i);
      kept[size] = i;
      size += wanted ? 1 : 0;
    }
    return size;
  }

  /// Like `compact`, with `keep(Lanes)` giving a `Mask`.
  template <class Keep, class Kept>
  int compact_lanes(int n, Keep&& keep, Kept&& kept) const {
    WINNOW_ASSERT(n <= static_cast<int>(kept.size()));
    int size = 0;
    sweep(0, n, [&](Lanes lanes) {
      const Mask wanted = keep(lanes);
      size += compress_lanes(kept.data() + size, wanted && lanes.active(), lanes.index());
    });
    return size;
  }

  /// Goes through `n` windows of items, each from `begins[window]` up to `ends[window]`, and lists in order the window
  /// and the item wherever `test_for(window)(Lanes)` holds. Returns their number. If that exceeds `room`, the lists
  /// are undefined. An item may be tested twice.
  template <class Bounds, class TestFor, class Windows, class Items>
  int compact_windows(int n, const Bounds& begins, const Bounds& ends, TestFor&& test_for, int room, Windows&& windows,
                      Items&& items) const {
    WINNOW_ASSERT(room < static_cast<int>(windows.size()) && room < static_cast<int>(items.size()));
    std::int64_t size = 0;
    for (int window = 0; window < n; ++window) {
      if (begins[window] >= ends[window]) continue;
      const auto keep = test_for(window);
      sweep(begins[window], ends[window], [&](Lanes lanes) {
        const Mask wanted = keep(lanes);
        const std::int64_t place = std::min<std::int64_t>(size, room);
        store_lanes(windows.data() + place, Ints{window});
        size += compress_lanes(items.data() + place, wanted && lanes.active(), lanes.index());
      });
    }
    return static_cast<int>(std::min(size, largest_sum));
  }

  /// Like `compact_windows`, but every item is listed.
  template <class Bounds, class Windows, class Items>
  int list_windows(int n, const Bounds& begins, const Bounds& ends, int room, Windows&& windows, Items&& items) const {
    WINNOW_ASSERT(room < static_cast<int>(windows.size()) && room < static_cast<int>(items.size()));
    std::int64_t size = 0;
    for (int window = 0; window < n; ++window) {
      sweep(begins[window], ends[window], [&](Lanes lanes) {
        const std::int64_t place = std::min<std::int64_t>(size, room);
        store_lanes(windows.data() + place, Ints{window});
        store_lanes(items.data() + place, lanes.index());
        size += min(lanes.end - lanes.first, lane_count);
      });
    }
    return static_cast<int>(std::min(size, largest_sum));
  }

  /// Sorts `n` items stably by `keys[i]`, which is below `key_count`. Item i goes to `places[i]`, and the items with
  /// key k take the places from `begins[k]` to `begins[k + 1]`. `spare` is working room for `n`. Returns the most items
  /// that one key has.
  template <class Keys, class Begins, class Places, class Spare>
  int sort(int n, const Keys& keys, int key_count, Begins&& begins, Places&& places, Spare&& /*spare*/) const {
    for (int key = 0; key < key_count; ++key) begins[key] = 0;
    sweep(0, n, [&](Lanes items) { items.for_each([&](int i) { places[i] = begins[keys[i]]++; }); });
    Ints sums = 0;
    Ints most = 0;
    int key = 0;
    for (; key + lane_count <= key_count; key += lane_count) {
      const Ints counts = load_lanes(&begins[key]);
      most = max(most, counts);
      store_lanes(&begins[key], running_sums(counts, sums));
    }
    int fullest = highest(most);
    for (int sum = lowest(sums); key < key_count; ++key) {
      fullest = max(fullest, begins[key]);
      sum += std::exchange(begins[key], sum);
    }
    begins[key_count] = n;
    int item = 0;
    for (; item + lane_count <= n; item += lane_count)
      store_lanes(&places[item], load_lanes(&places[item]) + gather(begins, load_lanes(&keys[item])));
    for (; item < n; ++item) places[item] += begins[keys[item]];
    return fullest;
  }

 private:
  static constexpr std::int64_t largest_sum = std::numeric_limits<int>::max();
};

// For items of one collective that write to the same place. None returns the old value, which would depend on order.
inline void atomic_add(int& place, int value) { place += value; }
inline void atomic_add(std::uint64_t& place, std::uint64_t value) { place += value; }
inline void atomic_or(std::uint32_t& place, std::uint32_t bits) { place |= bits; }
inline void atomic_min(int& place, int value) { place = min(value, place); }
inline void atomic_min(std::uint64_t& place, std::uint64_t value) { place = value < place ? value : place; }

/// Tells the emulated back end's profile that the team has an event of its own. Every member calls it.
inline void count_event() {}

/// Queues `body(team, index, scratch)` for each index below `team_count`. `Scratch` is a trivial type that the
/// members of a team share, and starts undefined. `team_size` is the number of threads in a GPU block.
template <class Scratch, class Body>
WINNOW_INLINE_ALL void launch_teams(Queue& /*queue*/, int team_count, int /*team_size*/, const Body& body) {
  Scratch scratch;
  for (int index = 0; index < team_count; ++index) body(Team{}, index, scratch);
}

/// Like `launch_teams`, for teams whose `TeamShape` a GPU's compiler knows, which makes their code shorter. A
/// `wanted_size` other than 0 takes the place of `Size`, or is refused: see `choose_team_size`.
template <class Scratch, int Size, int Registers, class Body>
void launch_shaped_teams(Queue& queue, int team_count, int wanted_size, const Body& body) {
  launch_teams<Scratch>(queue, team_count, wanted_size, body);
}

}  // namespace winnow
