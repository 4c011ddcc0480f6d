// Everyday loops, built from the collectives.
#pragma once

#include "device/backend/team.h"

namespace winnow {

template <class Column, class T>
WINNOW_DEVICE void fill(const Team& team, int n, Column&& column, T value) {
  team.for_each(n, [&](int i) { column[i] = value; });
}

/// Whether `test(i)` holds for any i below `n`. Every item is tested, once.
template <class Test>
WINNOW_DEVICE bool any_of(const Team& team, int n, Test&& test) {
  return team.reduce(
             n, 0, [&](int i) { return test(i) ? 1 : 0; }, [](int a, int b) { return a | b; }) != 0;
}

template <class Value>
WINNOW_DEVICE int sum_of(const Team& team, int n, Value&& value) {
  return team.reduce(n, 0, value, [](int a, int b) { return a + b; });
}

/// Flattens `n` lists whose `offsets` came from a scan. `value_of(list, Ints k)` gives the k-th item of a list.
template <class Offsets, class Column, class ValueOf>
WINNOW_DEVICE void expand(const Team& team, int n, const Offsets& offsets, Column&& flat, ValueOf&& value_of) {
  const int total = offsets[n];
  team.for_each(n, [&](int list) {
    const int begin = offsets[list];
    // A team with lanes is one thread, which takes the lists in order. So it can write a whole vector even for a short
    // or empty list, which spares it a branch, and the next list writes over the excess.
    const int end = lane_count > 1 ? min(max(offsets[list + 1], begin + 1), total) : offsets[list + 1];
    for (int first = begin; first < end; first += lane_count) {
      Lanes{first, total}.store(flat, value_of(list, lane_numbers() + (first - begin)));
    }
  });
}

}  // namespace winnow
