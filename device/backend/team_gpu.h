// The team as a block of GPU threads. team_cpu.h says what each collective means. Include team.h instead.
//
// A collective opens with a barrier, since a slower member may still be reading what it is about to overwrite, and
// closes with one, so that every member sees what it wrote.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "device/backend/lanes.h"
#include "device/backend/runtime.h"
#include "device/backend/team_shape.h"
#include "device/backend/warp.h"

namespace winnow {

class Team {
 public:
  static constexpr bool launches_each_phase = true;

  /// Shared memory in which each warp posts a number for the others. Successive rounds take the two rows in turn, so
  /// that one barrier a round is enough.
  using Board = std::array<std::array<std::uint64_t, gpu::largest_block / gpu::smallest_warp>, 2>;

  WINNOW_DEVICE Team(gpu::Thread thread, Board& board)
      : rank_(thread.rank), size_(thread.block_size), warp_(thread), board_(board) {}

  template <class Body>
  WINNOW_DEVICE void for_each(int n, Body&& body) const {
    open(n);
    WINNOW_NO_UNROLL
    for (int i = rank_; i < n; i += size_, gpu::end_round()) body(i);
    gpu::barrier();
  }

  template <class Body>
  WINNOW_DEVICE void for_each_lanes(int n, Body&& body) const {
    for_each(n, [&](int i) { body(Lanes{i, n}); });
  }

  template <class Body>
  WINNOW_DEVICE void once(Body&& body) const {
    open(1);
    if (rank_ == 0) body();
    gpu::barrier();
  }

  template <std::integral T, class Value, class Combine>
  WINNOW_DEVICE T reduce(int n, T identity, Value&& value, Combine&& combine) const {
    open(n);
    T own = identity;
    WINNOW_NO_UNROLL
    for (int i = rank_; i < n; i += size_, gpu::end_round()) own = combine(own, value(i));
    return fold_warps(0, warp_.scan(own, identity, combine), identity, combine).all;
  }

  template <class Count, class Offsets>
  WINNOW_DEVICE int scan(int n, Count&& count, Offsets&& offsets) const {
    const SaturatingSum add;
    open(n);
    int sum = 0;
    WINNOW_NO_UNROLL
    for (int round = 0; round * size_ < n; ++round) {
      const int i = round * size_ + rank_;
      const int counted = i < n ? count(i) : 0;
      const int up_to_here = warp_.scan(counted, 0, add);
      const int before_in_warp = warp_.from_before(1, up_to_here, 0);
      const Folded<int> warps = fold_warps(round, up_to_here, sum, add);
      if (i < n) offsets[i] = add(warps.before, before_in_warp);
      sum = warps.all;
    }
    if (rank_ == 0) offsets[n] = sum;
    gpu::barrier();
    return sum;
  }

  template <class Keep, class Kept>
  WINNOW_DEVICE int compact(int n, Keep&& keep, Kept&& kept) const {
    open(n);
    int size = 0;
    WINNOW_NO_UNROLL
    for (int round = 0; round * size_ < n; ++round) {
      const int i = round * size_ + rank_;
      const bool wanted = i < n && keep(i);
      const gpu::LaneSet keepers = warp_.lanes_where(wanted);
      const Folded<int> warps = fold_warps(round, gpu::count_lanes(keepers), size, SaturatingSum{});
      if (wanted) kept[warps.before + warp_.rank_in(keepers)] = i;
      size = warps.all;
    }
    gpu::barrier();
    return size;
  }

  template <class Keep, class Kept>
  WINNOW_DEVICE int compact_lanes(int n, Keep&& keep, Kept&& kept) const {
    WINNOW_ASSERT(n <= static_cast<int>(kept.size()));
    const auto keep_item = [&](int i) { return keep(Lanes{i, n}); };
    return compact(n, keep_item, kept);
  }

  template <class Bounds, class Keep, class Spare, class Windows, class Items>
  WINNOW_DEVICE int compact_windows(int n, const Bounds& begins, const Bounds& ends, Keep&& keep, Spare&& spare,
                                    int room, Windows&& windows, Items&& items) const {
    const auto count_in = [&](int window) {
      int count = 0;
      sweep(begins[window], ends[window], [&](Lanes item) { count += keep(window, item) ? 1 : 0; });
      return count;
    };
    const int size = scan(n, count_in, spare);
    for_each(size <= room ? n : 0, [&](int window) {
      for (int item = begins[window], place = spare[window]; place < spare[window + 1]; ++item) {
        windows[place] = window;
        items[place] = item;
        place += keep(window, Lanes{item, ends[window]}) ? 1 : 0;
      }
    });
    return size;
  }

  /// A counting sort, whose time does not depend on how the items are spread over the keys.
  template <class Keys, class Begins, class Places, class Spare>
  WINNOW_DEVICE void sort(int n, const Keys& keys, int key_count, Begins&& begins, Places&& places,
                          Spare&& /*spare*/) const {
    for_each(key_count, [&](int key) { begins[key] = 0; });
    rank_within_keys(n, keys, key_count, begins, places);
    const auto items_with = [&](int key) { return begins[key]; };
    scan(key_count, items_with, begins);
    for_each(n, [&](int i) { places[i] += begins[keys[i]]; });
  }

 private:
  struct SaturatingSum {
    WINNOW_DEVICE int operator()(int a, int b) const { return a + min(b, std::numeric_limits<int>::max() - a); }
  };

  template <class T>
  struct Folded {
    T before;  // over the warps before this thread's
    T all;
  };

  /// The barrier carries the collective's name, for the emulated back end's reports.
  WINNOW_DEVICE void open(int items, const char* collective = __builtin_FUNCTION()) const {
    if (rank_ == 0) gpu::count_work(items);
    gpu::barrier(collective);
  }

  WINNOW_DEVICE int warp_count() const { return (size_ + gpu::warp_size() - 1) / gpu::warp_size(); }

  /// Folds the value of each warp's last lane into `start`.
  template <class T, class Combine>
  WINNOW_DEVICE Folded<T> fold_warps(int round, T value, T start, Combine&& combine) const {
    auto& posted = board_[round % 2];
    if (warp_.is_last_lane()) posted[warp_.index()] = static_cast<std::uint64_t>(value);
    gpu::barrier();
    Folded<T> folded{start, start};
    for (int warp = 0; warp < warp_count(); ++warp) {
      if (warp == warp_.index()) folded.before = folded.all;
      folded.all = combine(folded.all, static_cast<T>(posted[warp]));
    }
    return folded;
  }

  /// Adds each item to `counts[key]`, and sets `ranks[i]` to the number of earlier items with the same key.
  template <class Keys, class Counts, class Ranks>
  WINNOW_DEVICE void rank_within_keys(int n, const Keys& keys, int key_count, Counts& counts, Ranks& ranks) const {
    for (int first = 0; first < n; first += size_) {
      const int i = first + rank_;
      const int key = i < n ? static_cast<int>(keys[i]) : key_count;
      const gpu::LaneSet peers = warp_.lanes_with(key, key_count);
      const int leader = gpu::first_lane(peers);
      // One lane counts for all its peers. The warps take turns, which keeps the items in order.
      int earlier = 0;
      for (int turn = 0; turn < warp_count(); ++turn) {
        if (turn == warp_.index() && warp_.lane() == leader && i < n) {
          earlier = counts[key];
          counts[key] = earlier + gpu::count_lanes(peers);
        }
        gpu::barrier();
      }
      earlier = warp_.from_lane(leader, earlier);
      if (i < n) ranks[i] = earlier + warp_.rank_in(peers);
    }
  }

  int rank_;
  int size_;
  gpu::Warp warp_;
  Board& board_;
};

using gpu::atomic_add;
using gpu::atomic_min;
using gpu::atomic_or;
using gpu::count_event;

namespace detail {

template <class Scratch, class Body>
struct RunTeam {
  struct Shared {
    Team::Board board;
    Scratch scratch;
  };

  static_assert(std::is_trivial_v<Scratch>, "no constructor runs on shared memory");
  static_assert(sizeof(Shared) <= gpu::largest_shared_bytes, "the scratch does not fit in shared memory");
  static_assert(std::is_trivially_copyable_v<Body>, "a kernel's argument reaches the device as plain bytes");
  static_assert(sizeof(Body) <= gpu::largest_argument_bytes, "the kernel's argument is too large");

  Body body;

  WINNOW_DEVICE void operator()(gpu::Thread thread, Shared& shared) const {
    body(Team{thread, shared.board}, thread.block, shared.scratch);
  }
};

}  // namespace detail

template <class Scratch, class Body>
void launch_teams(Queue& queue, int team_count, int team_size, const Body& body) {
  using Run = detail::RunTeam<Scratch, Body>;
  if (team_count > 0) gpu::launch<typename Run::Shared>(queue, team_count, team_size, Run{body});
}

template <class Scratch, int Size, int Registers, class Body>
void launch_shaped_teams(Queue& queue, int team_count, int wanted_size, const Body& body) {
  using Run = detail::RunTeam<Scratch, Body>;
  if (team_count == 0) return;
  gpu::launch_shaped<typename Run::Shared, Size, Registers>(queue, team_count, wanted_size, Run{body});
}

}  // namespace winnow
