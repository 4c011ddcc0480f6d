#pragma once

#include <optional>
#include <span>

#include "host/bank_sorting.h"
#include "stream/sequence.h"

namespace winnow {

/// What came back from the device for one event. It is valid until the stream goes on.
struct EventResult {
  const Sequence& sequence;
  const Conditions& conditions;
  const SortedBanks& banks;
  const EventState& state;
  /// These two have an entry for each buffer. A table that was not downloaded has no memory.
  std::span<const Slot> slots;
  std::span<std::byte* const> memory;

  /// The sequence's last table of this type, if it was made in this event and downloaded.
  template <class SomeTable>
  std::optional<SomeTable> table() const {
    return table<SomeTable>(sequence.find_output(SomeTable::type_name));
  }

  /// The same for the buffer at `index`, if it holds this type.
  template <class SomeTable>
  std::optional<SomeTable> table(int index) const {
    if (index == none || sequence.buffers[index].type_name != SomeTable::type_name) return std::nullopt;
    if (memory[index] == nullptr) return std::nullopt;
    if (!state.has(bit_of_step(sequence.buffers[index].first_step))) return std::nullopt;
    SomeTable view;
    attach(view, memory[index], slots[index].capacity, slots[index].size);
    return view;
  }
};

}  // namespace winnow
