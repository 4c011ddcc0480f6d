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

/// Flattens `n` lists whose `offsets` came from a scan: calls `emit(list, k, place)` for the k-th item of each list.
template <class Offsets, class Emit>
WINNOW_DEVICE void expand(const Team& team, int n, const Offsets& offsets, Emit&& emit) {
  team.for_each(n, [&](int list) {
    const int begin = offsets[list];
    const int end = offsets[list + 1];
    for (int place = begin; place < end; ++place) emit(list, place - begin, place);
  });
}

}  // namespace winnow
