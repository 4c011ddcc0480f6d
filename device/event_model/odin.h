#pragma once

#include "device/event_model/table.h"

namespace winnow {

/// One row: what the readout supervisor says about the crossing. The event's identity is in `EventState`.
struct Odin : Table {
  static constexpr TableInfo info{.product = "odin", .candidate = "event", .is_of_event = true};
  /// Bits of the event type.
  static constexpr int open_velo_event = 0x1;
  static constexpr int no_bias_event = 0x4;
  static constexpr int luminosity_event = 0x8;
  /// Bits of the crossing type.
  static constexpr int beam_one_crossing = 0x1;
  static constexpr int beam_two_crossing = 0x2;

  WINNOW_TABLE(Odin, Capacity{.fixed = 1});
  WINNOW_COLUMN(int, event_type);
  WINNOW_COLUMN(int, crossing_type);  // 0 no beam, 1 beam 1, 2 beam 2, 3 both
  WINNOW_COLUMN(int, is_time_alignment);
  WINNOW_COLUMN(int, orbit_in_30);  // the orbit's number modulo 30
};

/// One row: why the readout supervisor has asked for the crossing.
struct OdinTrigger : Table {
  static constexpr TableInfo info{.is_of_event = true};

  WINNOW_TABLE(OdinTrigger, Capacity{.fixed = 1});
  WINNOW_COLUMN(int, is_calibration);
  WINNOW_COLUMN(int, is_not_zero_suppressed);
};

}  // namespace winnow
