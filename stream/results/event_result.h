#pragma once

#include <optional>
#include <span>

#include "device/conditions/conditions.h"
#include "host/mdf/indexed_event.h"
#include "stream/sequence/sequence.h"

namespace winnow {

/// What came back from the device for one event. It is valid until the stream goes on.
struct EventResult {
  const Sequence& sequence;
  const Conditions& conditions;
  /// The raw event. It has no banks unless it is flagged, or tables came back.
  const IndexedEvent& event;
  const EventState& state;
  EventBits bits;
  /// A slot for each buffer, or none if no table came back. Block 0 marks a table that did not.
  std::span<const Slot> slots;
  std::byte* tables;

  std::byte* memory_of(int buffer) const { return tables + slots[buffer].block * memory_alignment; }

  /// Whether this output was made in this event and downloaded.
  bool has_table(int buffer) const {
    return !slots.empty() && slots[buffer].block != 0 && bits.is_done(sequence.buffers[buffer].first_step);
  }
  bool passes_event_cut() const {
    return std::ranges::all_of(sequence.event_cut, [&](int step) { return bits.is_done(step); });
  }

  /// A product's table of this type, if it was made in this event and downloaded.
  template <class SomeTable>
  std::optional<SomeTable> table(std::string_view product = SomeTable::info.product) const {
    return table<SomeTable>(sequence.find<SomeTable>(product));
  }
  /// The table of this type that has the rows of `buffer`.
  template <class SomeTable>
  std::optional<SomeTable> with_rows_of(int buffer) const {
    return table<SomeTable>(sequence.with_rows_of(buffer, SomeTable::type_name));
  }
  /// The table of this type whose rows are in this column of `buffer`.
  template <class SomeTable>
  std::optional<SomeTable> linked(int buffer, std::string_view column) const {
    return with_rows_of<SomeTable>(sequence.link(buffer, column));
  }

  /// The table in the buffer at `index`, if it has this type, was made in this event and was downloaded.
  template <class SomeTable>
  std::optional<SomeTable> table(int index) const {
    if (index == none || sequence.buffers[index].type->name != SomeTable::type_name) return std::nullopt;
    if (!has_table(index)) return std::nullopt;
    SomeTable view;
    attach(view, memory_of(index), slots[index].capacity, slots[index].size);
    return view;
  }
};

}  // namespace winnow
