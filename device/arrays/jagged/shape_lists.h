// Kernels that change which elements are in which list. Those that make offsets come first; the caller then sizes the
// rest.
#pragma once

#include "device/arrays/jagged/arrays.h"

namespace winnow::jagged {

/// Gives, for so many parts of the lists, the longest length, and a `shortest` that is negative if the offsets fall.
void inspect_offsets(Job& job, Span<const Index> offsets, Span<Index> shortest, Span<Index> longest);

/// The offsets of lists that are filled up to `target`, and with `clips` also cut to it.
void padded_offsets(Job& job, Offsets offsets, Index target, bool clips, Span<Index> out);
/// How many flags before each place are set, and at last in all.
void count_flags(Job& job, Span<const bool> flags, Span<Index> out);

/// For each element of the new lists, the element at its place in the old list, or −1.
void realign(Job& job, Offsets old_offsets, Offsets new_offsets, Span<Index> out);
/// For each element, `parents` gives its list and `local_index` its place in that.
void parents(Job& job, Offsets offsets, Span<Index> out);
void local_index(Job& job, Offsets offsets, Span<Index> out);
/// The element at `place` in each list, or −1. A negative place counts from the end.
void element_at(Job& job, Offsets offsets, Index place, Span<Index> out);
/// The places of the set flags, from their counts.
void list_flags(Job& job, Span<const Index> counts, Span<Index> out);

}  // namespace winnow::jagged
