// What the threads of one warp can work out together, without a barrier. Include team.h instead.
#pragma once

#include <cstdint>
#include <type_traits>

#include "device/backend/gpu/gpu.h"
#include "device/backend/scalar_math.h"

namespace winnow::gpu {

/// A thread's view of its warp. Every lane of the warp must make the same calls.
class Warp {
 public:
  WINNOW_DEVICE explicit Warp(Thread thread)
      : index_(thread.rank / warp_size()),
        lane_(thread.rank % warp_size()),
        // The test lets a compiler that knows the block's size see that every warp is whole.
        size_(thread.block_size % warp_size() == 0 ? warp_size()
                                                   : min(thread.block_size - index_ * warp_size(), warp_size())) {}

  WINNOW_DEVICE int index() const { return index_; }
  WINNOW_DEVICE int lane() const { return lane_; }
  WINNOW_DEVICE int size() const { return size_; }
  WINNOW_DEVICE bool is_last_lane() const { return lane_ == size_ - 1; }

  WINNOW_DEVICE LaneSet lanes_where(bool vote) const { return ballot(members_, vote); }

  /// The lanes whose key equals this lane's. No key is negative or above `largest_key`.
  WINNOW_DEVICE LaneSet lanes_with(int key, int largest_key) const {
    LaneSet equal = members_;
    for (; largest_key != 0; largest_key >>= 1, key >>= 1) {
      const bool odd = (key & 1) != 0;
      const LaneSet odd_lanes = lanes_where(odd);
      equal &= odd ? odd_lanes : ~odd_lanes;
    }
    return equal;
  }

  /// How many lanes of the set come before this one.
  WINNOW_DEVICE int rank_in(LaneSet set) const { return count_lanes(set & ((LaneSet{1} << lane_) - 1)); }

  template <std::integral T>
  WINNOW_DEVICE T from_lane(int lane, T value) const {
    using Word = std::conditional_t<sizeof(T) <= sizeof(unsigned), unsigned, unsigned long long>;
    return static_cast<T>(shuffle(members_, static_cast<Word>(value), lane));
  }

  /// The value of the lane `distance` before this one, or `otherwise` if there is none.
  template <std::integral T>
  WINNOW_DEVICE T from_before(int distance, T value, T otherwise) const {
    const T received = from_lane(max(lane_ - distance, 0), value);
    return lane_ >= distance ? received : otherwise;
  }

  /// Folds the values of the lanes up to and including this one.
  template <std::integral T, class Combine>
  WINNOW_DEVICE T scan(T value, T identity, Combine&& combine) const {
    for (int distance = 1; distance < size_; distance *= 2) {
      value = combine(from_before(distance, value, identity), value);
    }
    return value;
  }

 private:
  int index_;
  int lane_;
  int size_;
  LaneSet members_ = (LaneSet{2} << (size_ - 1)) - 1;
};

}  // namespace winnow::gpu
