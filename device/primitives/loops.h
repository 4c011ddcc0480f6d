// Everyday loops, built from the collectives.
#pragma once

#include "device/backend/team.h"

namespace winnow {

template <class Column, class T>
WINNOW_DEVICE void fill(const Team& team, int n, Column&& column, T value) {
  team.for_each(n, [&](int i) { column[i] = value; });
}

/// `team.for_each` for a body of a few instructions.
template <class Body>
WINNOW_DEVICE void for_each_unrolled(const Team& team, int n, Body&& body) {
  team.for_each_lanes(n, [&](Lanes lanes) { lanes.for_each(body); });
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

/// The most rows in any of `count` groups of `span` consecutive bins.
template <class Begins>
WINNOW_DEVICE int fullest(const Team& team, const Begins& bin_begin, int count, int span) {
  return team.reduce(
      count, 0, [&](int group) { return bin_begin[(group + 1) * span] - bin_begin[group * span]; },
      [](int a, int b) { return max(a, b); });
}

}  // namespace winnow
