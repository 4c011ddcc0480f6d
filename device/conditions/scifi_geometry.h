#pragma once

#include <array>
#include <cstdint>

#include "device/event_model/hits.h"

namespace winnow {

/// From its top, a channel number holds the zone, the side, the module, the mat, the SiPM and the cell.
namespace scifi_channel {
inline constexpr int sipm_shift = 7;
inline constexpr int mat_shift = 9;
inline constexpr int module_shift = 11;
inline constexpr int side_shift = 14;
inline constexpr int zone_shift = 15;
/// The lowest channel number, since stations count from 1.
inline constexpr int first = 1 << 18;
}  // namespace scifi_channel

struct ScifiGeometry {
  static constexpr int max_boards = 240;
  static constexpr int max_links = 24;
  static constexpr int half_cells_per_mat = 2 << scifi_channel::mat_shift;
  /// The number of mats, with the gaps in their numbering. The mat of a channel is (channel − first) >> mat_shift.
  static constexpr int mats = scifi_zones << (scifi_channel::zone_shift - scifi_channel::mat_shift);

  /// Means over a layer. `z` is at y = 0.
  struct Layer {
    float z;
    float dxdy;
    float dzdy;
  };

  /// Without a link map, a board's links read consecutive SiPMs.
  struct Board {
    int first_channel;
    int links;
  };

  /// The fibre at u across a mat meets y = 0 at (x0 + u·x0_per_u, z0 + u·z0_per_u).
  struct alignas(16) Mat {
    float x0;
    float x0_per_u;
    float z0;
    float z0_per_u;
  };

  /// The fibre at u across a mat starts at y = mirror_y + u·mirror_y_per_u.
  struct alignas(16) Fibres {
    float mirror_y;
    float mirror_y_per_u;
    float length;  // in y, with a sign
    float dxdy;
  };

  std::array<Layer, scifi_layers> layer;
  std::array<Board, max_boards> board;
  int board_count;

  /// Banks of version 7 and 8 need a link map, and earlier ones cannot use it.
  bool has_link_map;
  /// The first channel of each link's SiPM, or 0.
  std::array<std::array<int, max_links>, max_boards> link_channel;
  /// One more than the board of each source ID, or 0.
  std::array<std::uint8_t, 1 << 16> board_of_source;

  /// Corrections to u, as two 16-bit numbers in each word, from the channel `first` on.
  static constexpr float shift_unit = 1.F / 4096;  // mm
  bool has_cell_shifts;
  std::array<int, (mats << scifi_channel::mat_shift) / 2> cell_shifts;

  std::array<float, half_cells_per_mat> half_cell_u;
  std::array<Mat, mats> mat;
  std::array<Fibres, mats> fibres;
  /// Only the simulation needs each mat's own lean.
  std::array<float, mats> fibre_dzdy;
};

}  // namespace winnow
