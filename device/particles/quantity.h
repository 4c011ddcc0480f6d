// A quantity gives `Floats` for a candidate in each lane, or a `Mask` if it is a yes or a no. Each kind of candidate
// has a few, such as its momentum and its vertex, and the rest are written once over those.
// configuration/winnow_config/quantities.py offers them to the lines.
#pragma once

#include <type_traits>

#include "device/event_model/table.h"
#include "device/primitives/math.h"

namespace winnow::quantity {

/// NaN where the quantity does not exist, which fails every comparison.
WINNOW_DEVICE inline Floats only_where(Mask exists, Floats value) {
  constexpr int bits_of_nan = 0x7FC00000;
  return select(exists, value, Floats{float_from_bits(bits_of_nan)});
}

/// The smaller of two quantities, or NaN unless both exist.
WINNOW_DEVICE inline Floats minimum(Floats a, Floats b) { return select(a > b, b, only_where(a <= b, a)); }

WINNOW_DEVICE inline Floats maximum(Floats a, Floats b) { return -minimum(-a, -b); }

/// ln(value + floor), where a negative value counts as 0.
WINNOW_DEVICE inline Floats logarithm(Floats value, float floor) {
  return only_where(abs(value) >= 0.F, log(max(value, Floats{0.F}) + floor));
}

/// Any column of a table that has a row for each candidate.
template <class T>
WINNOW_DEVICE Floats column(const Table& table, const Column<T>& values, Ints row) {
  const Mask exists = row < table.size();
  const auto value = gather(values, select(exists, row, Ints{0}));
  if constexpr (std::is_same_v<T, int>) {
    return only_where(exists, to_float(value));
  } else {
    return only_where(exists, value);
  }
}

/// The link from a candidate to its two parts, such as the tracks of a vertex.
using Parts = Columns<int, 2>;

template <class Cut>
WINNOW_DEVICE Mask both(const Parts& parts, Ints row, Cut cut) {
  Mask passed = true;
  for (int which = 0; which < 2 && any(passed); ++which) passed = passed && cut(gather(parts[which], row));
  return passed;
}

template <class Cut>
WINNOW_DEVICE Mask either(const Parts& parts, Ints row, Cut cut) {
  return !both(parts, row, [&](Ints one) { return !Mask{cut(one)}; });
}

}  // namespace winnow::quantity
