#include "device/arrays/jagged/shape_lists.h"

#include "device/arrays/jagged/launches.h"

namespace winnow::jagged {
namespace {

struct InspectOffsets {
  Span<const Index> offsets;
  Span<Index> shortest;
  Span<Index> longest;

  WINNOW_DEVICE void operator()(Index part) const {
    const Index lists = parts_of(offsets.size - 1, shortest.size);
    const Index end = min_of((part + 1) * lists, offsets.size - 1);
    Index signs = 0;
    Index high = 0;
    for (Index list = part * lists; list < end; ++list) {
      const auto length = static_cast<Index>(static_cast<std::uint64_t>(offsets[list + 1]) - offsets[list]);
      signs |= offsets[list] | offsets[list + 1] | length;
      high = max_of(high, length);
    }
    shortest[part] = signs < 0 ? -1 : 0;
    longest[part] = high;
  }
};

struct PaddedLength {
  Offsets offsets;
  Index target;
  bool clips;

  WINNOW_DEVICE Index operator()(Index list) const {
    return clips ? target : max_of(offsets[list + 1] - offsets[list], target);
  }
};

struct Flag {
  Span<const bool> flags;

  WINNOW_DEVICE Index operator()(Index place) const { return flags[place] ? 1 : 0; }
};

struct Realign {
  Offsets old_offsets;
  Offsets new_offsets;
  Span<Index> out;

  WINNOW_DEVICE void operator()(Index list, Index begin, Index end) const {
    const Index shift = old_offsets[list] - new_offsets[list];
    for (Index i = begin; i < end; ++i) out[i] = i + shift < old_offsets[list + 1] ? i + shift : -1;
  }
};

struct Parents {
  Span<Index> out;

  WINNOW_DEVICE void operator()(Index list, Index begin, Index end) const {
    for (Index i = begin; i < end; ++i) out[i] = list;
  }
};

struct LocalIndex {
  Offsets offsets;
  Span<Index> out;

  WINNOW_DEVICE void operator()(Index list, Index begin, Index end) const {
    for (Index i = begin; i < end; ++i) out[i] = i - offsets[list];
  }
};

struct ElementAt {
  Offsets offsets;
  Index place;
  Span<Index> out;

  WINNOW_DEVICE void operator()(Index list) const {
    const Index length = offsets[list + 1] - offsets[list];
    const Index from_start = place < 0 ? length + place : place;
    out[list] = from_start >= 0 && from_start < length ? offsets[list] + from_start : -1;
  }
};

struct ListFlags {
  Span<const Index> counts;
  Span<Index> out;

  WINNOW_DEVICE void operator()(Index place) const {
    if (counts[place + 1] != counts[place]) out[counts[place]] = place;
  }
};

}  // namespace

void inspect_offsets(Job& job, Span<const Index> offsets, Span<Index> shortest, Span<Index> longest) {
  for_each_item(job, shortest.size, InspectOffsets{offsets, shortest, longest});
}

void padded_offsets(Job& job, Offsets offsets, Index target, bool clips, Span<Index> out) {
  scan(job, PaddedLength{offsets, target, clips}, out);
}

void count_flags(Job& job, Span<const bool> flags, Span<Index> out) { scan(job, Flag{flags}, out); }

void realign(Job& job, Offsets old_offsets, Offsets new_offsets, Span<Index> out) {
  for_each_piece(job, new_offsets, out.size, Realign{old_offsets, new_offsets, out});
}

void parents(Job& job, Offsets offsets, Span<Index> out) { for_each_piece(job, offsets, out.size, Parents{out}); }

void local_index(Job& job, Offsets offsets, Span<Index> out) {
  for_each_piece(job, offsets, out.size, LocalIndex{offsets, out});
}

void element_at(Job& job, Offsets offsets, Index place, Span<Index> out) {
  for_each_item(job, out.size, ElementAt{offsets, place, out});
}

void list_flags(Job& job, Span<const Index> counts, Span<Index> out) {
  for_each_item(job, counts.size - 1, ListFlags{counts, out});
}

}  // namespace winnow::jagged
