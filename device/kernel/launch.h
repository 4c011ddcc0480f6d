// What a kernel is told about the events that it runs on.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "device/backend/runtime.h"
#include "device/event_model/event_state.h"

namespace winnow {

struct Conditions;

/// One buffer of one event. The host plans where it lies, and the device says what it holds.
struct Slot {
  std::uint32_t block;  // from the start of the pool, or of the raw banks, in units of `memory_alignment`
  int capacity;
  int size;
  int rows_wanted;  // only if they did not fit
  std::uint64_t digest;
};

/// The events that are in the pool together. All pointers are to device memory.
struct Pass {
  std::byte* pool;
  std::byte* banks;
  const Conditions* conditions;  // one for each period
  EventState* events;
  Slot* slots;  // `buffer_count` for each event
  /// The places for events. The last may be vacant, so that one recorded launch serves batches of any size.
  int event_count;
  int buffer_count;

  WINNOW_HOST_DEVICE Slot* slots_of(int event) const { return slots + std::ptrdiff_t{event} * buffer_count; }
  WINNOW_HOST_DEVICE std::byte* memory_of(const Slot& slot) const { return pool + slot.block * memory_alignment; }
  WINNOW_HOST_DEVICE std::byte* banks_of(const Slot& slot) const { return banks + slot.block * memory_alignment; }
};

/// An algorithm's place in a sequence.
struct Wiring {
  static constexpr int max_tables = 16;

  int step;
  /// The event mask: the producers of its inputs and the filters that gate it. It runs where all are done.
  StepMask needs;
  /// The buffer of each table, in the order of declaration.
  std::array<int, max_tables> buffers;
};

struct Launch {
  Queue& queue;
  Pass pass;
  Wiring wiring;
  /// Threads in a GPU block, or 0 for the kernel's own choice.
  int team_size = 0;
};

}  // namespace winnow
