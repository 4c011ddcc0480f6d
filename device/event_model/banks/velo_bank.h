// A Velo bank of version 2 or 3 is one sensor: a count, and then that many words. One of version 4 is a pair of
// sensors: only words, each with a bit that tells its sensor.
#pragma once

#include "device/event_model/banks/bank_types.h"
#include "device/event_model/banks/source_id.h"

namespace winnow::velo_bank {

inline constexpr int oldest_version = 2;
inline constexpr int version_with_pairs = 4;

WINNOW_HOST_DEVICE constexpr int sensor_bit(int type) { return type == bank_type::velo_retina ? 22 : 23; }

/// The number of a bank's sensor, or of its pair of sensors.
WINNOW_HOST_DEVICE constexpr int board(int source) { return source & 0x1FF; }

}  // namespace winnow::velo_bank
