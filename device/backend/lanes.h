// Lanes: `Floats`, `Ints` and `Mask` hold one value for each of `lane_count` items. They are SIMD registers on a CPU,
// and plain float, int and bool on a GPU. A lane's result must never depend on its neighbours: `any`, `all`, `lowest`
// and `highest` are for skipping work that no lane needs.
#pragma once

#include <array>
#include <type_traits>

#include "device/backend/scalar_math.h"

#if !defined(WINNOW_BACKEND_CPU)
#include "device/backend/gpu/gpu.h"
#endif

#if !defined(WINNOW_SIMD_LANES)
#include "device/backend/lanes_single.h"
#elif defined(__AVX512F__)
// One register already holds the 16 lanes that tables are padded for.
#include "device/backend/cpu/lanes_simd.h"
namespace winnow {
using namespace simd;
}
#else
#include "device/backend/cpu/lanes_paired.h"
#endif

namespace winnow {

/// `Floats` or `Ints`. nvcc cannot call a device function that returns `auto` from a constructor's initialisers, and
/// HIP has no `std::declval` on the device.
template <class Column>
using LanesOf = decltype(load_lanes(static_cast<const Column*>(nullptr)->data()));

/// Up to `lane_count` consecutive items: those from `first` that lie before `end`.
///
/// A column is anything with `data()` and `size()`. Its memory must reach a whole vector past the last item, as that
/// of a table's columns does.
struct Lanes {
  int first;
  int end;

  WINNOW_DEVICE Ints index() const { return lane_numbers() + first; }
  WINNOW_DEVICE Mask active() const { return lane_numbers() < end - first; }

  /// Calls `body(i)` for each item. A whole vector is unrolled, which spares a short body the cost of the loop.
  template <class Body>
  WINNOW_DEVICE void for_each(Body&& body) const {
    if (lane_count == 1 || end - first >= lane_count) {
      WINNOW_UNROLL
      for (int lane = 0; lane < lane_count; ++lane) body(first + lane);
    } else {
      WINNOW_NO_UNROLL
      for (int item = first; item < end; ++item) body(item);
    }
  }

  /// Lanes past the end read as 0, which is a safe index for `gather`.
  template <class Column>
  WINNOW_DEVICE LanesOf<Column> load(const Column& column) const {
    WINNOW_ASSERT(first >= 0 && first < end && end <= static_cast<int>(column.size()));
    const auto values = load_lanes(column.data() + first);
    return select(active(), values, decltype(values){});
  }

  /// Lanes past the end repeat the first, for lists of indices in which 0 means nothing useful.
  template <class Column>
  WINNOW_DEVICE auto load_or_first(const Column& column) const {
    const auto values = load(column);
    return select(active(), values, decltype(values){column[first]});
  }

  template <class Column, class Values>
  WINNOW_DEVICE void store(Column&& column, Values values) const {
    WINNOW_ASSERT(first >= 0 && first < end && end <= static_cast<int>(column.size()));
    auto* const place = column.data() + first;
    using Stored = decltype(load_lanes(place));
    const bool whole = lane_count == 1 || end - first >= lane_count;
    store_lanes(place, whole ? Stored{values} : select(active(), Stored{values}, load_lanes(place)));
  }
};

/// `column[index]` in each lane. Every lane's index must be valid, active or not.
template <class Column>
WINNOW_DEVICE LanesOf<Column> gather(const Column& column, Ints index) {
  WINNOW_ASSERT(all(index >= 0 && index < static_cast<int>(column.size())));
  return gather_lanes(column.data(), index);
}

/// `column[index]`, for code that takes either one index or one for each lane.
template <class Column, class Index>
WINNOW_DEVICE auto look_up(const Column& column, Index index) {
  if constexpr (std::is_same_v<Index, int>) {
    return column[index];
  } else {
    return gather(column, index);
  }
}

/// `gather` for a table's column. It is quicker where the indices rise slowly, and the first lane has the lowest.
template <class Column>
WINNOW_DEVICE LanesOf<Column> gather_nearby(const Column& column, Ints index) {
  WINNOW_ASSERT(all(index >= 0 && index < static_cast<int>(column.size())));
  return gather_nearby_lanes(column.data(), index);
}

/// `column[index]` and the three values after it.
template <class Column>
WINNOW_DEVICE std::array<LanesOf<Column>, 4> gather_four(const Column& column, Ints index) {
  WINNOW_ASSERT(all(index >= 0 && index + 3 < static_cast<int>(column.size())));
  return gather_four_lanes(column.data(), index);
}

/// Four floats that a GPU loads or stores with one instruction.
template <class T>
concept IsRecord = sizeof(T) == 4 * sizeof(float) && std::alignment_of_v<T> == 4 * sizeof(float);

/// The four floats of the record `column[row]` in each lane.
template <class Column>
WINNOW_DEVICE std::array<Floats, 4> gather_records(const Column& column, Ints row) {
  static_assert(IsRecord<std::remove_reference_t<decltype(*column.data())>>);
  WINNOW_ASSERT(all(row >= 0 && row < static_cast<int>(column.size())));
#if defined(WINNOW_BACKEND_CPU)
  return gather_four_lanes(reinterpret_cast<const float*>(column.data()), row << 2);
#else
  return gpu::load_wide(column.data() + row);
#endif
}

template <IsRecord Record>
WINNOW_DEVICE void store_record(Record& place, const std::array<float, 4>& values) {
#if defined(WINNOW_BACKEND_CPU)
  place = {values[0], values[1], values[2], values[3]};
#else
  gpu::store_wide(&place, values);
#endif
}

template <IsRecord Record>
WINNOW_DEVICE Record load_record(const Record& place) {
#if defined(WINNOW_BACKEND_CPU)
  return place;
#else
  const gpu::Wide values = gpu::load_wide(&place);
  return {values[0], values[1], values[2], values[3]};
#endif
}

/// Constants that start at a multiple of 16 bytes, and are padded to one. A GPU loads four with each instruction.
template <std::size_t Count>
WINNOW_DEVICE decltype(auto) load_aligned(const std::array<float, Count>& constants) {
#if defined(WINNOW_BACKEND_CPU)
  return constants;
#else
  std::array<float, Count> loaded;
  gpu::Wide four{};
  WINNOW_UNROLL
  for (std::size_t i = 0; i < Count; ++i) {
    if (i % four.size() == 0) four = gpu::load_wide(&constants[i]);
    loaded[i] = four[i % four.size()];
  }
  return loaded;
#endif
}

/// Calls `body(Lanes)` over the items from `begin` to `end`, within one member of a team.
template <class Body>
WINNOW_DEVICE void sweep(int begin, int end, Body&& body) {
  for (int first = begin; first < end; first += lane_count) body(Lanes{first, end});
}

}  // namespace winnow
