#pragma once

#include <optional>
#include <span>

#include "host/mdf/indexed_event.h"
#include "stream/sequence.h"

namespace winnow {

/// What came back from the device for one event. It is valid until the stream goes on.
struct EventResult {
  const Sequence& sequence;
  const Conditions& conditions;
  /// The raw event. It has no banks unless it is flagged, or tables came back.
  const IndexedEvent& event;
  const EventState& state;
  /// A slot for each buffer, or none if no table came back. Block 0 marks a table that did not.
  std::span<const Slot> slots;
  std::byte* tables;

  std::byte* memory_of(int buffer) const { return tables + slots[buffer].block * memory_alignment; }

  /// The sequence's last table of this type, if it was made in this event and downloaded.
  template <class SomeTable>
  std::optional<SomeTable> table() const {
    return table<SomeTable>(sequence.find_output(SomeTable::type_name));
  }

  /// The table in the buffer at `index`, if it has this type, was made in this event and was downloaded.
  template <class SomeTable>
  std::optional<SomeTable> table(int index) const {
    if (index == none || sequence.buffers[index].type_name != SomeTable::type_name) return std::nullopt;
    if (slots.empty() || slots[index].block == 0) return std::nullopt;
    if (!state.has(bit_of_step(sequence.buffers[index].first_step))) return std::nullopt;
    SomeTable view;
    attach(view, memory_of(index), slots[index].capacity, slots[index].size);
    return view;
  }
};

}  // namespace winnow
