#pragma once

#include <array>
#include <cstdint>

#include "device/backend/scalar_math.h"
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

  /// The cell at a column and row, or `none` outside the rectangle and in the hole. `Index` is int or Ints.
  template <class Index>
  WINNOW_HOST_DEVICE Index cell(Index column, Index row) const {
    const Index hole_column = column - (columns - hole_columns) / 2;
    const Index hole_row = row - (rows - hole_rows) / 2;
    const auto is_beside_hole = hole_row >= 0 && hole_row < hole_rows && hole_column >= 0;
    const Index cut_rows = min(max(hole_row, Index{0}), Index{hole_rows}) + select(is_beside_hole, Index{1}, Index{0});
    const auto exists =
        column >= 0 && column < columns && row >= 0 && row < rows && !(is_beside_hole && hole_column < hole_columns);
    return select(exists, row * columns + column - cut_rows * hole_columns + first_cell, Index{none});
  }
};

struct EcalGeometry {
  static constexpr int cells = 6016;
  static constexpr int max_neighbours = 9;
  static constexpr int max_cards = 256;
  static constexpr int channels_per_card = 32;
  static constexpr int max_sources = 250;
  static constexpr int cards_per_source = 3;
  static constexpr int area_count = 3;

  /// The outer, middle and inner areas. Each fills the hole of the one before.
  static constexpr std::array<EcalArea, area_count> areas() {
    return {{{0, 1, 64, 52, 32, 20}, {2688, 2, 64, 40, 32, 24}, {4480, 3, 48, 36, 16, 12}}};
  }

  struct alignas(16) Cell {
    float x;
    float y;
    float size;
    float sin_theta;  // as seen from the origin
  };

  /// The calorimeter leans about the x axis. `T` is float or Floats, here and below.
  struct Plane {
    float z_at_y0;
    float dzdy;

    template <class T>
    WINNOW_HOST_DEVICE T z(T y) const {
      return y * dzdy + z_at_y0;
    }
  };

  /// The z at the mean depth of a shower of some GeV: seven of the 25 radiation lengths.
  template <class T>
  WINNOW_HOST_DEVICE T shower_z(T y) const {
    constexpr float share_of_thickness = 7.F / 25;
    return front.z(y) + share_of_thickness * (back.z_at_y0 - front.z_at_y0);
  }

  /// The height of a point above the middle of the calorimeter, along its face.
  template <class T>
  WINNOW_HOST_DEVICE T local_y(T y, T z) const {
    return y * local_y_per_y + z * local_y_per_z + local_y_offset;
  }

  /// The cell that holds a point, or `none`. Cells run along the normal of the planes, without an end.
  template <class T, class Index = decltype(to_int(T{}))>
  WINNOW_HOST_DEVICE Index cell_at(T x, T y, T z) const {
    const T modules_x = x * (1 / module_size);
    const T modules_y = local_y(y, z) * (1 / module_size);
    const auto strip = [](T modules, const EcalArea& area, int strips) {
      constexpr float far_outside = 1000;
      const T cells_from_beam = floor(modules * to_float(area.cells_per_module_side));
      return to_int(min(max(cells_from_beam, T{-far_outside}), T{far_outside})) + strips / 2;
    };
    Index found = none;
    WINNOW_UNROLL
    for (int index = 0; index < area_count; ++index) {
      const EcalArea area = areas()[index];
      found = max(found, area.cell(strip(modules_x, area, area.columns), strip(modules_y, area, area.rows)));
    }
    return found;
  }

  template <class Counts, class T>
  WINNOW_HOST_DEVICE T energy(Counts adc, T gains) const {
    return max(gains * (to_float(adc) - pedestal), T{0.F});
  }

  float module_size;
  float pedestal;  // in ADC counts
  Plane front;
  Plane shower_maximum;
  Plane back;
  float local_y_per_y;
  float local_y_per_z;
  float local_y_offset;

  std::array<Cell, cells> cell;
  /// The energy in a cell is gain · (ADC − pedestal), in MeV.
  std::array<float, cells> gain;
  /// MeV to add to a cluster whose seed is this cell.
  std::array<float, cells> seed_offset;
  /// The cells that touch a cell by an edge or a corner. The cell itself fills the list up, so loops need no test.
  std::array<std::array<std::int16_t, max_neighbours>, cells> neighbours;

  /// Card c has the code first_card_code + c in the banks. Each cell is on at most one channel. The other channels
  /// hold `none`, as do all those of a card that does not exist.
  int first_card_code;
  std::array<std::array<std::int16_t, channels_per_card>, max_cards> cell_of_channel;

  /// The real detector's banks do not name their cards, so this gives the card in each slot of a source, or `none`.
  bool has_sources;
  std::array<std::array<std::int16_t, cards_per_source>, max_sources> cards_of_source;
};

/// What the clustering knows of the detector's response.
struct EcalNoise {
  /// The RMS of each cell's energy in minimum bias, pile-up included, in MeV.
  std::array<float, EcalGeometry::cells> rms;
};

}  // namespace winnow
