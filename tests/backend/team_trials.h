// Runs each collective, and each primitive built on them, on the device.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "device/event_model/axis.h"

namespace winnow::testing {

enum class Collective {
  for_each,
  for_each_lanes,
  once,
  reduce,
  scan,
  scan_in_place,
  compact,
  compact_lanes,
  compact_windows,
  list_windows,
  sort,
  shares,
  atomics,
  scratch,
  sweep,
  fill,
  any_of,
  sum_of,
  argmin,
  claim,
  resolve_shared_hits,
  gathers,
  window,
  windows,
};

/// The work of one team. What each field means is up to the collective: see `plain_loop` in the test.
struct TeamTrial {
  static constexpr int room = 10'240;
  static constexpr int hit_count = 5;
  static constexpr int scratch_size = 300;
  static constexpr int sweep_length = 37;
  static constexpr int view_count = 1024;
  static constexpr int longest_window = 83;
  static constexpr int room_for_windows = 5000;
  static constexpr int hits_wanted = 3;
  using BinAxis = Axis<-8, 8, 32>;
  using Numbers = std::array<int, room>;

  /// What one member saw of the outputs before and after the collective, and what the collective returned to it.
  struct View {
    std::uint32_t before;
    std::uint32_t after;
    std::int64_t result;

    bool operator==(const View&) const = default;
  };

  /// Reads places that many different members write.
  WINNOW_HOST_DEVICE std::uint32_t glance() const {
    std::uint32_t sum = 0;
    for (int i = 0; i < n; i += n / 8 + 1) sum = sum * 31 + output[i] + second_output[n - 1 - i];
    return sum;
  }

  int n;
  int key_count;
  Numbers input;
  std::array<float, room> scores;
  Numbers output;
  Numbers second_output;
  std::array<Numbers, 2> spare;
  Numbers claims;
  std::array<std::uint32_t, hit_count> flags;
  std::array<std::uint64_t, hit_count> hit_claims;
  std::array<View, view_count> views;  // at least one from each member
};

// So every second trial of a list is aligned for the wide accesses of a sort.
static_assert(sizeof(TeamTrial) % 16 == 8);

void run_trials(Collective collective, int team_size, std::span<TeamTrial> trials);

}  // namespace winnow::testing
