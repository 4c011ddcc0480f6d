// The kernels before and after a sequence's steps. They keep the bus and the host free: a short plan goes up for each
// event, and what comes down is its state, the sums of the batch, and the tables of the few events that are wanted.
#pragma once

#include "device/event_model/table_layout.h"
#include "device/kernel/launch.h"

namespace winnow {

struct EventPlan {
  EventState state;
  /// Which sums it goes into.
  int group;
  /// An event that overflows is run again, and must not count twice.
  bool counts_with_overflow;
};

/// Where the host has put one buffer of one event.
struct BufferPlan {
  std::uint32_t block;
  /// The capacity of a table, or the number of banks.
  int rows;
};

struct BufferRole {
  /// The step that makes it, if it is an output; otherwise `none`.
  int producer;
  /// The buffer whose rows it must have, or `none`.
  int follows;
  bool is_banks;
  bool is_returned;
};

struct HistogramSource {
  /// It is of the number of rows, or the table has the event's own counts at `place`, or is `HistogramEntries`.
  enum class Kind { rows, counts, entries };

  int buffer;
  Binning binning;
  Kind kind;
  ColumnPlace place;
  /// The places of all the histograms before it.
  int places_before = 0;
};

/// The places in one group's sums. All are wrapping sums of 64 bits, so their order does not matter.
struct SumsLayout {
  static constexpr int digest = 0;
  static constexpr int decisions_digest = 1;

  int buffers;
  int histograms;
  int histogram_places;

  WINNOW_HOST_DEVICE int digest_of(int buffer) const { return 2 + buffer; }
  WINNOW_HOST_DEVICE int rows_of(int buffer) const { return digest_of(buffers) + buffer; }
  WINNOW_HOST_DEVICE int first_count() const { return rows_of(buffers); }
  WINNOW_HOST_DEVICE int size() const { return first_count() + histogram_places; }
};

/// What an event sends back beside its state is its slots and then its tables, cut to their rows. The slots count their
/// blocks from their own start, and have block 0 for a table that is not there.
WINNOW_HOST_DEVICE constexpr int blocks_of_slots(int buffer_count) {
  return static_cast<int>((buffer_count * sizeof(Slot) + memory_alignment - 1) / memory_alignment);
}

/// Which events send their tables. One that overflows always sends its slots.
enum class Returning { nothing, accepted, all };

/// All pointers are to device memory.
struct BatchFrame {
  // These describe the sequence.
  const BufferRole* roles;
  const TableLayout* layouts;
  const HistogramSource* histograms;
  SumsLayout sums_layout;
  Returning returning;
  bool makes_digests;

  // These describe the batch, in which the pass starts at `first_event`.
  int first_event;
  const int* event_count;
  const EventPlan* plans;
  const BufferPlan* buffer_plans;
  std::uint64_t* sums;
  int* return_blocks;  // for each event of the pass
  int* return_begin;   // the first block in `returned` of each event of the batch, and the end of the last
  std::byte* returned;
};

/// Queues the making of the states and slots from the plans.
void launch_opening(Queue& queue, const Pass& pass, const BatchFrame& frame);

/// Queues the setting of the error line, the adding to the sums, and the gathering of what goes back.
void launch_closing(Queue& queue, const Pass& pass, const BatchFrame& frame);

}  // namespace winnow
