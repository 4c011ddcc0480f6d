#pragma once

#include <array>
#include <cstdint>

#include "device/event_model/hits.h"

namespace winnow {

/// A rectangle of equal cells around a hole, both centred on the beam. Cells are numbered row by row from −y, and
/// within a row from −x. Columns and rows count from the lower left corner.
struct EcalArea {
  int first_cell;
  int cells_per_module_side;
  int columns;
  int rows;
  int hole_columns;
  int hole_rows;

  /// `none` outside the rectangle and in the hole.
  constexpr int cell(int column, int row) const {
    if (column < 0 || column >= columns || row < 0 || row >= rows) return none;
    const int hole_column = column - (columns - hole_columns) / 2;
    const int hole_row = row - (rows - hole_rows) / 2;
    const int without_hole = first_cell + row * columns + column;
    if (hole_row < 0) return without_hole;
    if (hole_row >= hole_rows) return without_hole - hole_rows * hole_columns;
    if (hole_column < 0) return without_hole - hole_row * hole_columns;
    return hole_column < hole_columns ? none : without_hole - (hole_row + 1) * hole_columns;
  }
};

struct EcalGeometry {
  static constexpr int cells = 6016;
  static constexpr int max_neighbours = 9;
  static constexpr int max_cards = 256;
  static constexpr int channels_per_card = 32;

  /// Outer, middle and inner. Each fills the hole of the one before.
  static constexpr std::array<EcalArea, 3> areas() {
    return {{{0, 1, 64, 52, 32, 20}, {2688, 2, 64, 40, 32, 24}, {4480, 3, 48, 36, 16, 12}}};
  }

  /// The energy in a cell is gain · (ADC − pedestal).
  struct Cell {
    float x;
    float y;
    float size;
    float gain;  // MeV for each count
  };

  /// The calorimeter leans about the x axis.
  struct Plane {
    float z_at_y0;
    float dzdy;

    constexpr float z(float y) const { return z_at_y0 + dzdy * y; }
  };

  /// The height of a point above the middle of the calorimeter, along its face.
  constexpr float local_y(float y, float z) const { return local_y_per_y * y + local_y_per_z * z + local_y_offset; }

  /// The cell that holds a point, or `none`. Cells run along the normal of the planes, without an end.
  constexpr int cell_at(float x, float y, float z) const {
    const float height = local_y(y, z);
    for (const EcalArea& area : areas()) {
      const float cells_per_mm = static_cast<float>(area.cells_per_module_side) / module_size;
      const auto columns = static_cast<float>(area.columns);
      const auto rows = static_cast<float>(area.rows);
      const float column = x * cells_per_mm + columns / 2;
      const float row = height * cells_per_mm + rows / 2;
      if (!(column >= 0 && column < columns && row >= 0 && row < rows)) return none;
      if (const int found = area.cell(static_cast<int>(column), static_cast<int>(row)); found != none) return found;
    }
    return none;
  }

  float module_size;
  float pedestal;  // in counts
  Plane front;
  Plane shower_maximum;
  Plane back;
  float local_y_per_y;
  float local_y_per_z;
  float local_y_offset;

  std::array<Cell, cells> cell;
  /// The cells that touch a cell by an edge or a corner, and then `none`.
  std::array<std::array<std::int16_t, max_neighbours>, cells> neighbours;

  /// Card c has the code first_card_code + c in the banks. Each cell is on exactly one channel. The other channels
  /// hold `none`, as do all those of a card that does not exist.
  int first_card_code;
  std::array<std::array<std::int16_t, channels_per_card>, max_cards> cell_of_channel;
};

}  // namespace winnow
