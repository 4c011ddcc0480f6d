// How a block of GPU threads lists the items of many short windows. Include team.h instead.
#pragma once

#include "device/backend/gpu/team_gpu.h"

namespace winnow {

/// A thread for each window. It remembers its answers on the first 64 items, so few are tested twice.
template <class Bounds, class TestFor, class Windows, class Items>
WINNOW_DEVICE int Team::compact_windows(int n, const Bounds& begins, const Bounds& ends, TestFor&& test_for, int room,
                                        Windows&& windows, Items&& items) const {
  constexpr int remembered = std::numeric_limits<gpu::LaneSet>::digits;
  int begin = 0;
  int end = 0;
  int count = 0;
  gpu::LaneSet votes = 0;
  const auto count_in = [&](int window) {
    begin = begins[window];
    end = ends[window];
    count = 0;
    votes = 0;
    const auto keep = test_for(window);
    // Backwards, so that the votes on the last items are the ones that are shifted out.
    WINNOW_NO_UNROLL
    for (int item = end - 1; item >= begin; --item) {
      const int vote = keep(Lanes{item, end}) ? 1 : 0;
      votes = 2 * votes + vote;
      count += vote;
    }
    return count;
  };
  const auto list = [&](int window, int place) {
    if (count > room - place) return;
    const int last = place + count;
    WINNOW_NO_UNROLL
    for (; votes != 0; votes &= votes - 1, ++place) {
      windows[place] = window;
      items[place] = begin + gpu::first_lane(votes);
    }
    WINNOW_NO_UNROLL
    for (int item = begin + remembered; place < last; ++item) {
      if (!test_for(window)(Lanes{item, end})) continue;
      windows[place] = window;
      items[place++] = item;
    }
  };
  const int size = sum_in_order(n, count_in, list, SaturatingSum{});
  gpu::barrier();
  return size;
}

/// A thread for each window counts. Then each warp writes its windows' items side by side, however they are spread.
template <class Bounds, class Windows, class Items>
WINNOW_DEVICE int Team::list_windows(int n, const Bounds& begins, const Bounds& ends, int room, Windows&& windows,
                                     Items&& items) const {
  int begin = 0;
  int count = 0;
  const auto count_in = [&](int window) {
    begin = window < n ? begins[window] : 0;
    return count = window < n ? max(ends[window] - begin, 0) : 0;
  };
  const auto list = [&](int window, int own_place) {
    const int last_lane = warp_.size() - 1;
    const int end = warp_.from_lane(last_lane, SaturatingSum{}(own_place, count));
    if (end > room) return;
    WINNOW_NO_UNROLL
    for (int first = warp_.from_lane(0, own_place); first < end; first += warp_.size()) {
      const int place = first + warp_.lane();
      // The last lane whose window starts at or before this place.
      int owner = 0;
      WINNOW_UNROLL
      for (int step = std::numeric_limits<gpu::LaneSet>::digits / 2; step > 0; step /= 2) {
        if (step > last_lane) continue;
        const int next = min(owner + step, last_lane);
        owner = warp_.from_lane(next, own_place) <= place ? next : owner;
      }
      const int item = place + warp_.from_lane(owner, begin - own_place);
      if (place >= end) continue;
      windows[place] = window - warp_.lane() + owner;
      items[place] = item;
    }
  };
  // Every lane of a warp must take part, so the last round is filled up with empty windows.
  const int size = sum_in_order((n + size_ - 1) / size_ * size_, count_in, list, SaturatingSum{});
  gpu::barrier();
  return size;
}

}  // namespace winnow
