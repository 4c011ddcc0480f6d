#pragma once

#include <array>

#include "device/backend/team.h"

namespace winnow {

/// Where scratch memory is the faster one, copies the first `rows` of an input column there and makes the column show
/// the copy. If they do not fit, the column stays as it is.
template <class Column, class T, std::size_t Room>
WINNOW_DEVICE void keep_near(const Team& team, Column& column, int rows, std::array<T, Room>& scratch) {
  if (!Team::has_fast_scratch || rows > static_cast<int>(Room)) return;
  team.for_each(rows, [&](int row) { scratch[row] = column[row]; });
  column = {scratch.data(), rows};
}

}  // namespace winnow
