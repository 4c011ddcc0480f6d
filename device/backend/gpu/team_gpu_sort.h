// `Team::sort` on a GPU. Include team.h instead.
#pragma once

#include <array>
#include <cstdint>

#include "device/backend/gpu/team_gpu.h"

namespace winnow {
namespace detail {

/// A list of counts that is read and written four at a time, in one access where it is aligned for that.
class Quads {
 public:
  using Quad = std::array<int, 4>;

  WINNOW_DEVICE Quads(int* counts, int count)
      : counts_(counts),
        count_(count),
        wide_(reinterpret_cast<std::uintptr_t>(counts) % sizeof(Quad) == 0 ? count / 4 : 0) {}

  WINNOW_DEVICE int size() const { return (count_ + 3) / 4; }

  /// Loads four counts, with zeros past the end of the list.
  WINNOW_DEVICE Quad load(int quad) const {
    Quad values;
    if (quad < wide_) {
      const gpu::Wide bits = gpu::load_wide(counts_ + 4 * quad);
      return {bits_of(bits[0]), bits_of(bits[1]), bits_of(bits[2]), bits_of(bits[3])};
    }
    WINNOW_UNROLL
    for (int i = 0; i < 4; ++i) values[i] = 4 * quad + i < count_ ? counts_[4 * quad + i] : 0;
    return values;
  }

  WINNOW_DEVICE void store(int quad, Quad values) const {
    if (quad < wide_) {
      return gpu::store_wide(counts_ + 4 * quad, {float_from_bits(values[0]), float_from_bits(values[1]),
                                                  float_from_bits(values[2]), float_from_bits(values[3])});
    }
    WINNOW_UNROLL
    for (int i = 0; i < 4; ++i) {
      if (4 * quad + i < count_) counts_[4 * quad + i] = values[i];
    }
  }

 private:
  int* counts_;
  int count_;
  int wide_;
};

}  // namespace detail

/// Atomics count the items of each key, and give each a place in its bin in no particular order. Each item then finds
/// its true place by looking at the others there, unless a bin is so full that this would take long.
template <class Keys, class Begins, class Places, class Spare>
WINNOW_DEVICE int Team::sort(int n, const Keys& keys, int key_count, Begins&& begins, Places&& places,
                             Spare&& spare) const {
  constexpr int max_compared = 64;
  WINNOW_ASSERT(key_count < static_cast<int>(begins.size()));
  const detail::Quads quads(begins.data(), key_count);
  for_each(quads.size(), [&](int quad) { quads.store(quad, {}); });
  for_each(n, [&](int i) { places[i] = gpu::fetch_add(begins[keys[i]], 1); });

  int fullest_seen = 0;
  detail::Quads::Quad counts{};
  const auto count_in = [&](int quad) {
    counts = quads.load(quad);
    fullest_seen = max(max(max(counts[0], counts[1]), max(counts[2], counts[3])), fullest_seen);
    return counts[0] + counts[1] + counts[2] + counts[3];
  };
  const auto begin_at = [&](int quad, int first) {
    const int third = first + counts[0] + counts[1];
    quads.store(quad, {first, first + counts[0], third, third + counts[2]});
  };
  sum_in_order(quads.size(), count_in, begin_at, PlainSum{});
  if (rank_ == 0) begins[key_count] = n;
  const int fullest = reduce(
      size_, 0, [&](int /*member*/) { return fullest_seen; }, [](int a, int b) { return max(a, b); });

  if (fullest > max_compared) {
    place_in_turns(n, keys, key_count, begins, places);
    for_each(n, [&](int i) { gpu::atomic_add(begins[keys[i]], -1); });
    return fullest;
  }
  for_each(n, [&](int i) { spare[begins[keys[i]] + places[i]] = i; });
  for_each(n, [&](int i) {
    const int key = keys[i];
    const int begin = begins[key];
    const int end = begins[key + 1];
    int place = begin;
    for (int other = begin; other < end; ++other) place += spare[other] < i ? 1 : 0;
    places[i] = place;
  });
  return fullest;
}

/// Gives each item in order the place `next[key]`, and moves that on. The time does not depend on the keys.
template <class Keys, class Next, class Places>
WINNOW_DEVICE void Team::place_in_turns(int n, const Keys& keys, int key_count, Next& next, Places& places) const {
  WINNOW_NO_UNROLL
  for (int first = 0; first < n; first += size_) {
    const int i = first + rank_;
    const int key = i < n ? static_cast<int>(keys[i]) : key_count;
    const gpu::LaneSet peers = warp_.lanes_with(key, key_count);
    const int leader = gpu::first_lane(peers);
    // One lane counts for all its peers. The warps take turns, which keeps the items in order.
    int place = 0;
    for (int turn = 0; turn < warp_count(); ++turn) {
      if (turn == warp_.index() && warp_.lane() == leader && i < n) {
        place = next[key];
        next[key] = place + gpu::count_lanes(peers);
      }
      gpu::barrier();
    }
    place = warp_.from_lane(leader, place);
    if (i < n) places[i] = place + warp_.rank_in(peers);
  }
}

}  // namespace winnow
