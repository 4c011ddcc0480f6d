#pragma once

#include "device/event_model/table.h"

namespace winnow {

/// One row: what the readout supervisor says about the crossing. The event's identity is in `EventState`.
struct Odin : Table {
  WINNOW_TABLE(Odin, Capacity{.fixed = 1});
  WINNOW_COLUMN(int, event_type);     // bits: 0x4 no bias, 0x8 luminosity
  WINNOW_COLUMN(int, crossing_type);  // 0 no beam, 1 beam 1, 2 beam 2, 3 both
  WINNOW_COLUMN(int, is_time_alignment);
  WINNOW_COLUMN(int, orbit_in_30);  // the orbit's number modulo 30
};

}  // namespace winnow
