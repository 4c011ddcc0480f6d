// The team as a block of GPU threads. team_cpu.h says what each collective means. Include team.h instead.
//
// A collective opens with a barrier, since a slower member may still be reading what it is about to overwrite, and
// closes with one, so that every member sees what it wrote.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "device/backend/gpu/warp.h"
#include "device/backend/lanes.h"
#include "device/backend/runtime.h"
#include "device/backend/team_shape.h"

namespace winnow {

class Team {
 public:
  static constexpr bool launches_each_phase = true;
  static constexpr int members_per_list = 8;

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
    const int sum = sum_in_order(
        n, count, [&](int i, int before) { offsets[i] = before; }, SaturatingSum{});
    if (rank_ == 0) offsets[n] = sum;
    gpu::barrier();
    return sum;
  }

  /// Each warp takes a stretch of the items, so that the warps meet once for up to 32 items of each thread.
  template <class Keep, class Kept>
  WINNOW_DEVICE int compact(int n, Keep&& keep, Kept&& kept) const {
    constexpr int max_steps_per_round = std::numeric_limits<std::uint32_t>::digits;
    open(n);
    int size = 0;
    WINNOW_NO_UNROLL
    for (int round = 0, done = 0; done < n; ++round) {
      const int steps = min((n - done - 1) / size_ + 1, max_steps_per_round);
      const int first = done + (rank_ - warp_.lane()) * steps + warp_.lane();
      std::uint32_t votes = 0;
      int in_warp = 0;
      WINNOW_NO_UNROLL
      for (int step = 0, i = first; step < steps; ++step, i += warp_.size()) {
        const bool wanted = i < n && keep(i);
        votes |= static_cast<std::uint32_t>(wanted) << step;
        in_warp += gpu::count_lanes(warp_.lanes_where(wanted));
      }
      const Folded<int> warps = fold_warps(round, in_warp, size, PlainSum{});
      WINNOW_NO_UNROLL
      for (int place = warps.before, i = first; place < warps.before + in_warp; votes >>= 1, i += warp_.size()) {
        const gpu::LaneSet keepers = warp_.lanes_where((votes & 1) != 0);
        if ((votes & 1) != 0) kept[place + warp_.rank_in(keepers)] = i;
        place += gpu::count_lanes(keepers);
      }
      size = warps.all;
      done += steps * size_;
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

  /// `compact_windows` and `list_windows` are defined in team_gpu_windows.h.
  template <class Bounds, class TestFor, class Windows, class Items>
  WINNOW_DEVICE int compact_windows(int n, const Bounds& begins, const Bounds& ends, TestFor&& test_for, int room,
                                    Windows&& windows, Items&& items) const;
  template <class Bounds, class Windows, class Items>
  WINNOW_DEVICE int list_windows(int n, const Bounds& begins, const Bounds& ends, int room, Windows&& windows,
                                 Items&& items) const;

  /// `sort` and `place_in_turns` are defined in team_gpu_sort.h.
  template <class Keys, class Begins, class Places, class Spare>
  WINNOW_DEVICE int sort(int n, const Keys& keys, int key_count, Begins&& begins, Places&& places, Spare&& spare) const;

 private:
  struct PlainSum {
    WINNOW_DEVICE int operator()(int a, int b) const { return a + b; }
  };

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
    for (int warp = 0, count = warp_count(); warp < count; ++warp) {
      if (warp == warp_.index()) folded.before = folded.all;
      folded.all = combine(folded.all, static_cast<T>(posted[warp]));
    }
    return folded;
  }

  /// Calls `count(i)`, and then on the same thread `place(i, the sum of those before)`. Returns the sum of all, and
  /// leaves the closing barrier to the caller.
  template <class Count, class Place, class Add>
  WINNOW_DEVICE int sum_in_order(int n, Count&& count, Place&& place, Add add,
                                 const char* collective = __builtin_FUNCTION()) const {
    open(n, collective);
    int sum = 0;
    WINNOW_NO_UNROLL
    for (int round = 0; round * size_ < n; ++round) {
      const int i = round * size_ + rank_;
      const int counted = i < n ? count(i) : 0;
      const int up_to_here = warp_.scan(counted, 0, add);
      const int before_in_warp = warp_.from_before(1, up_to_here, 0);
      const Folded<int> warps = fold_warps(round, up_to_here, sum, add);
      if (i < n) place(i, add(warps.before, before_in_warp));
      sum = warps.all;
    }
    return sum;
  }

  template <class Keys, class Next, class Places>
  WINNOW_DEVICE void place_in_turns(int n, const Keys& keys, int key_count, Next& next, Places& places) const;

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
