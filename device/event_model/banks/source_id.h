// A bank's source ID is the number of its board. In the real detector, the bits above that name the system.
#pragma once

#include "device/backend/portability.h"

namespace winnow::source_id {

inline constexpr int system_shift = 11;

inline constexpr int codex = 1;
/// Side C of a detector with two sides has the next number.
inline constexpr int velo_a = 2;
inline constexpr int ut_a = 5;
inline constexpr int scifi_a = 7;
inline constexpr int plume = 10;
inline constexpr int ecal = 11;
inline constexpr int muon_a = 13;
/// The trigger's own output.
inline constexpr int hlt = 31;

WINNOW_HOST_DEVICE constexpr int system(int source) { return source >> system_shift; }
WINNOW_HOST_DEVICE constexpr int board(int source) { return source & ((1 << system_shift) - 1); }
constexpr int of(int system, int board) { return system << system_shift | board; }

}  // namespace winnow::source_id
