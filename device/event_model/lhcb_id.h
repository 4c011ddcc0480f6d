// An LHCbID names a hit: a detector tag above a channel. winnow uses the tags of 2022 onwards throughout.
#pragma once

namespace winnow::lhcb_id {

inline constexpr int tag_shift = 28;
inline constexpr int channel_mask = (1 << tag_shift) - 1;

inline constexpr int velo_tag = 0x2 << tag_shift;
inline constexpr int ut_tag = 0x3 << tag_shift;
inline constexpr int scifi_tag = 0x5 << tag_shift;

inline constexpr int velo_sensor_shift = 18;
inline constexpr int velo_plane_shift = 21;
inline constexpr int velo_plane_mask = 0x1F;

}  // namespace winnow::lhcb_id
