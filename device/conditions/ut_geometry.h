#pragma once

#include <array>
#include <cstdint>

#include "device/event_model/hits.h"

namespace winnow {

struct UtGeometry {
  static constexpr int max_boards = 256;
  static constexpr int sectors_per_board = 6;
  static constexpr int strips_per_sector = 512;

  /// Means over a layer.
  struct Layer {
    float z;
    float dxdy;
  };

  /// The ID and the place of strip 0, and how the place changes from one strip to the next. `x0` is where a line with
  /// the layer's slope, through the middle of the strip, meets y = 0. So searches need no slope of the sector's own.
  struct Sector {
    int id;
    float x0;
    float x0_per_strip;
    float z0;
    float z0_per_strip;
    float y_begin;
    float y_per_strip;
    float length;  // in y, with a sign
  };

  std::array<Layer, ut_layers> layer;

  /// One bit for each input of a board that reads a sector.
  std::array<std::uint8_t, max_boards> connected_inputs;
  /// One bit for each input that counts its strips from the other end. Banks of clusters have already undone that.
  std::array<std::uint8_t, max_boards> backward_inputs;
  // By slot, which is board · sectors_per_board + input.
  std::array<Sector, max_boards * sectors_per_board> sector;
  std::array<std::uint8_t, max_boards * sectors_per_board> layer_of_slot;
  /// The slope of the sector's strips less that of its layer. They are turned by this about their middles.
  std::array<float, max_boards * sectors_per_board> extra_dxdy;
};

}  // namespace winnow
