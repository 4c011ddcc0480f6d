#pragma once

#include "device/arrays/jagged/arrays.h"

namespace winnow::jagged {

/// For each place, the element that comes there if each list is sorted. It is stable, and NaN comes first either way.
template <class T>
void sort_lists(Job& job, Offsets offsets, Index longest, Span<const T> values, bool ascending, Span<Index> out);

}  // namespace winnow::jagged
