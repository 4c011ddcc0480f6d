// What a kernel is told about the events that it runs on.
#pragma once

#include <cstddef>
#include <cstdint>

#include "device/backend/runtime.h"
#include "device/event_model/event_bits.h"
#include "device/event_model/event_state.h"

namespace winnow {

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
  const std::byte* conditions;
  const std::uint32_t* condition_blocks;  // where each lies in `conditions`; `condition_count` for each period
  EventState* events;
  std::uint32_t* bits;
  Slot* slots;  // `buffer_count` for each event
  /// The places for events. The last may be vacant, so that one recorded launch serves batches of any size.
  int event_count;
  int buffer_count;
  int condition_count;
  BitLayout bit_layout;

  WINNOW_HOST_DEVICE EventBits bits_of(int event) const {
    return {bits + std::ptrdiff_t{event} * bit_layout.words(), bit_layout};
  }
  WINNOW_HOST_DEVICE const std::byte* condition_of(int period, int index) const {
    return conditions + condition_blocks[period * condition_count + index] * memory_alignment;
  }
  WINNOW_HOST_DEVICE Slot* slots_of(int event) const { return slots + std::ptrdiff_t{event} * buffer_count; }
  WINNOW_HOST_DEVICE std::byte* memory_of(const Slot& slot) const { return pool + slot.block * memory_alignment; }
  WINNOW_HOST_DEVICE std::byte* banks_of(const Slot& slot) const { return banks + slot.block * memory_alignment; }
};

struct Launch {
  Queue& queue;
  const Pass& pass;
  int step;
  /// In device memory: the detectors, producers and filters that an event needs for this step. It is null for a launch
  /// that goes on with a step, in the events in which that is done so far.
  const std::uint32_t* gate;
  /// In host memory: the buffer of each table, in the order of declaration.
  const int* buffers;
  /// Threads in a GPU block, or 0 for the kernel's own choice.
  int team_size = 0;
};

}  // namespace winnow
