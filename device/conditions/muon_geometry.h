// A few regions of the muon system read their pads directly. The others read strips: within a sector, every vertical
// strip crosses every horizontal one, and each crossing is a pad.
#pragma once

#include <array>
#include <cstdint>

#include "device/event_model/hits.h"

namespace winnow {

/// Where the fields of a tile ID start, in the form of 2022 onwards, which winnow uses throughout.
namespace muon_tile {
inline constexpr int column_shift = 5;
inline constexpr int quarter_shift = 12;
inline constexpr int region_shift = 14;
inline constexpr int station_shift = 16;
inline constexpr int grid_x_shift = 18;
inline constexpr int grid_y_shift = 24;
}  // namespace muon_tile

struct MuonGeometry {
  /// The simulation's banks, of version 2, come from 10 boards. The detector's, of version 3, come from boards with
  /// links.
  static constexpr int simulated_boards = 10;
  static constexpr int max_boards = 44;
  static constexpr int max_links = 24;
  static constexpr int channels_per_link = 48;
  static constexpr int max_channels = max_boards * max_links * channels_per_link;
  static constexpr int max_crossings = 46080;
  static constexpr int max_sectors = 1024;

  /// A pad or a strip. `dx` and `dy` are half-sizes.
  struct Tile {
    int id;
    float x;
    float dx;
    float y;
    float dy;
    float z;
  };

  /// What fired in a sector is a set of bits: one for each horizontal strip, and the top one for all vertical strips.
  static constexpr int max_rows = 15;
  static constexpr std::uint16_t vertical_bit = 1 << max_rows;
  static constexpr std::uint16_t horizontal_bits = vertical_bit - 1;

  /// A readout channel, and its strip's bits in its sector. A pad has no bits.
  struct Channel {
    std::uint16_t sector;
    std::uint16_t own_bit;
    std::uint16_t crossing_bits;
    /// Of a vertical strip only: the first of its pads in `crossing`, where it has one for each row.
    std::uint16_t first_crossing;
    std::uint8_t region;  // station · muon_regions + region
    bool connected;
  };

  /// A channel's number is that of its board's first, plus its address.
  std::array<int, max_boards + 1> first_channel;
  bool has_links;
  std::array<int, max_boards> link_count;
  std::array<Channel, max_channels> channel;
  std::array<Tile, max_channels> tile;
  std::array<Tile, max_crossings> crossing;
};

}  // namespace winnow
