// Puts saved columns in place of the step that made them, so that later steps can run without the raw event.
#pragma once

#include "device/event_model/table_layout.h"
#include "device/kernel/launch.h"

namespace winnow {

/// An event's saved data is a list of these, each followed by its `rows` of values. One with a `step` of `none` ends
/// it.
struct SavedPiece {
  int step;
  /// `none` for a piece that only says that its step was done.
  int buffer;
  int rows;
  /// The bytes for each padded row that lie before its column, and those of the whole table.
  int bytes_per_row_before;
  int array_bytes_before;
  int bytes_per_row;
  int array_bytes;
  /// The first piece of a table clears it, since not all its columns are saved.
  int clears;
};

/// Queues the restoring of `where.step`. The saved data lies where the banks of `where.buffers[0]` would.
void launch_restoring(const Launch& where);

}  // namespace winnow
