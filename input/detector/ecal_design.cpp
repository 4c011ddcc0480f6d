#include <algorithm>
#include <numeric>

#include "device/conditions/ecal_geometry.h"
#include "input/detector/designs.h"
#include "input/detector/dump_writer.h"

namespace winnow {
namespace {

constexpr double module_size = 121.9;
constexpr double front_z = 12603;
constexpr double shower_maximum_z = 12650.5;
constexpr double back_z = 13035;
constexpr double origin_z = 12932.5;  // the origin of the local frame, in which the cells are centred on the beam

constexpr float pedestal_counts = 0.4F;
// Gains are set so that a count is about the same transverse energy everywhere.
constexpr double transverse_mev_per_count = 2.424;
constexpr double further_mev_per_count = 1.714;
constexpr std::uint32_t first_card_code = 129;

/// Positions are counted in steps, so small that the sides of all cells are whole numbers of them.
constexpr int steps_per_module = 6;

/// A cell, by its lower left corner and its side, in steps from the beam.
struct Square {
  int x;
  int y;
  int size;

  double centre_x() const { return (x + size / 2.) * module_size / steps_per_module; }
  double centre_y() const { return (y + size / 2.) * module_size / steps_per_module; }
};

std::vector<Square> make_cells() {
  std::vector<Square> cells(EcalGeometry::cells);
  for (const EcalArea& area : EcalGeometry::areas()) {
    const int size = steps_per_module / area.cells_per_module_side;
    for (int row = 0; row < area.rows; ++row) {
      for (int column = 0; column < area.columns; ++column) {
        const int cell = area.cell(column, row);
        if (cell != none) cells[cell] = {(column - area.columns / 2) * size, (row - area.rows / 2) * size, size};
      }
    }
  }
  return cells;
}

/// The cell that covers the square of one step at (x, y), or `none`.
int cell_at(int x, int y) {
  for (const EcalArea& area : EcalGeometry::areas()) {
    const int size = steps_per_module / area.cells_per_module_side;
    const int from_left = x + area.columns / 2 * size;
    const int from_bottom = y + area.rows / 2 * size;
    if (from_left < 0 || from_bottom < 0) break;
    if (const int cell = area.cell(from_left / size, from_bottom / size); cell != none) return cell;
  }
  return none;
}

std::vector<int> neighbours_of(const Square& cell) {
  std::vector<int> neighbours;
  const auto look_at = [&](int x, int y) {
    const int other = cell_at(cell.x + x, cell.y + y);
    if (other != none && std::ranges::count(neighbours, other) == 0) neighbours.push_back(other);
  };
  for (int step = -1; step <= cell.size; ++step) {
    for (const int border : {-1, cell.size}) {
      look_at(step, border);
      look_at(border, step);
    }
  }
  std::ranges::sort(neighbours);
  return neighbours;
}

double gain(double x, double y) {
  const double radius_squared = x * x + y * y;
  const double sin_theta = std::sqrt(radius_squared / (radius_squared + shower_maximum_z * shower_maximum_z));
  return transverse_mev_per_count / sin_theta + further_mev_per_count;
}

/// Writes which card sits in each slot of each source. The cards fill the slots in order.
void put_sources(DumpWriter& dump) {
  constexpr int cards = EcalGeometry::cells / EcalGeometry::channels_per_card;
  constexpr int first_slot = 22 * EcalGeometry::cards_per_source;
  std::vector<int> numbers(std::size_t{EcalGeometry::max_sources} * EcalGeometry::cards_per_source);
  std::vector<int> rows(numbers.size(), none);
  std::iota(&numbers[first_slot], &numbers[first_slot + cards], 1);
  std::iota(&rows[first_slot], &rows[first_slot + cards], 0);
  dump.put_list<std::int32_t, std::uint32_t>(numbers);
  dump.put_list<std::int32_t, std::uint32_t>(rows);
}

}  // namespace

void add_ecal(GeometryFiles& files, Readout readout) {
  constexpr int no_neighbour = 0xFFFF;
  const Angle tilt(upright_slope);
  std::vector<int> neighbours;
  std::vector<double> centres;
  std::vector<double> gains;
  for (const Square& cell : make_cells()) {
    std::vector<int> list = neighbours_of(cell);
    list.resize(EcalGeometry::max_neighbours, no_neighbour);
    neighbours.insert(neighbours.end(), list.begin(), list.end());
    centres.insert(centres.end(), {cell.centre_x(), cell.centre_y() * tilt.cos});
    gains.push_back(gain(cell.centre_x(), cell.centre_y()));
  }
  std::vector<int> cell_of_channel(EcalGeometry::cells);
  std::iota(cell_of_channel.begin(), cell_of_channel.end(), 0);

  const std::vector<double> global_to_local{1, 0,         0,        0,                     //
                                            0, tilt.cos,  tilt.sin, -tilt.sin * origin_z,  //
                                            0, -tilt.sin, tilt.cos, -tilt.cos * origin_z};
  std::vector<double> planes;
  for (const double z : {front_z, shower_maximum_z, back_z}) {
    planes.insert(planes.end(), {0, -tilt.sin, tilt.cos, -tilt.cos * z});
  }
  std::vector<int> area_bounds;
  for (const EcalArea& area : EcalGeometry::areas()) area_bounds.push_back(area.first_cell);
  area_bounds.push_back(EcalGeometry::cells);

  const bool is_run3 = readout == Readout::run3;
  using Count = std::uint32_t;
  DumpWriter dump;
  dump.put_all<std::uint32_t>(
      {is_run3 ? 4U : 3U, is_run3 ? 0 : first_card_code, EcalGeometry::channels_per_card, EcalGeometry::cells});
  dump.put(pedestal_counts);
  dump.put_list<std::uint16_t, Count>(cell_of_channel);
  dump.put_list<std::uint16_t, Count>(neighbours);
  for (const std::vector<double>& array : {centres, gains, global_to_local, planes}) dump.put_list<float, Count>(array);
  dump.put(static_cast<float>(module_size));
  dump.put_list<std::uint32_t, Count>(area_bounds);
  if (is_run3) put_sources(dump);
  files.set("ecal_geometry.bin", dump.bytes());
}

}  // namespace winnow
