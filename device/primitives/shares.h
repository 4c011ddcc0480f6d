// Loops over many short lists, such as the words of each bank.
#pragma once

#include "device/primitives/loops.h"

namespace winnow {

/// One member's share of a list. On a GPU neighbouring threads take neighbouring items, so that they touch the same
/// cache lines. On a CPU the share is the whole list. The members of a list cannot wait for each other.
struct Share {
  static constexpr int members = Team::members_per_list;

  int list;
  int member;

  WINNOW_DEVICE static Share of(int item) {
    return {static_cast<int>(static_cast<unsigned>(item) / members),
            static_cast<int>(static_cast<unsigned>(item) % members)};
  }

  /// Calls `body(i)` for its share of the items below `count`, in rising order.
  template <class Body>
  WINNOW_DEVICE void for_each(int count, Body&& body) const {
    for (int i = member; i < count; i += members) body(i);
  }

  /// Calls `body(Lanes)` for its share of the items from `begin` to `end`.
  template <class Body>
  WINNOW_DEVICE void sweep(int begin, int end, Body&& body) const {
    for (int first = begin + member * lane_count; first < end; first += members * lane_count) body(Lanes{first, end});
  }
};

/// Calls `body(Share)` for each share of `lists` lists.
template <class Body>
WINNOW_DEVICE void for_each_share(const Team& team, int lists, Body&& body) {
  team.for_each(lists * Share::members, [&](int item) { body(Share::of(item)); });
}

/// Whether `test(Share)` holds for any share of `lists` lists. Every share is tested, once.
template <class Test>
WINNOW_DEVICE bool any_share(const Team& team, int lists, Test&& test) {
  return any_of(team, lists * Share::members, [&](int item) { return test(Share::of(item)); });
}

}  // namespace winnow
