#include "host/geometry/read_ecal.h"

#include <algorithm>
#include <cmath>

namespace winnow {
namespace {

constexpr int cells = EcalGeometry::cells;

/// An array in this file starts with the number of its scalars.
std::vector<float> read_array(GeometryFile& file, int count, std::string_view items, std::string_view value) {
  file.expect_count<std::uint32_t>(count, items);
  return file.read_floats(count, value);
}

constexpr std::uint32_t first_version = 3;
constexpr std::uint32_t version_with_sources = 4;
constexpr std::uint32_t version_with_offsets = 5;

/// Returns the version. A file without one has the layout of the first.
std::uint32_t read_header(GeometryFile& file, EcalGeometry& ecal) {
  constexpr std::uint32_t unversioned_first_code = 129;
  constexpr std::uint32_t card_codes = 1 << 9;
  constexpr float largest_pedestal = 256;

  const auto version =
      file.peek<std::uint32_t>() == unversioned_first_code ? first_version : file.read<std::uint32_t>();
  if (version < first_version || version > version_with_offsets)
    file.fail("of another kind, or version", version, "is unknown");
  ecal.has_sources = version >= version_with_sources;
  const auto first_code = file.read<std::uint32_t>();
  if (first_code > card_codes - EcalGeometry::max_cards) file.fail("card code", first_code, "is out of range");
  ecal.first_card_code = static_cast<int>(first_code);
  file.expect_count<std::uint32_t>(EcalGeometry::channels_per_card, "channels on a card");
  file.expect_count<std::uint32_t>(cells, "cells");
  ecal.pedestal = file.read_floats(1, "the pedestal", largest_pedestal)[0];
  return version;
}

void read_cards(GeometryFile& file, EcalGeometry& ecal) {
  const auto channels = file.read<std::uint32_t>();
  const std::uint32_t cards = channels / EcalGeometry::channels_per_card;
  if (channels % EcalGeometry::channels_per_card != 0 || cards > EcalGeometry::max_cards) {
    file.fail("damaged or of another kind: it has", channels, "channels");
  }

  std::vector<int> channels_of_cell(cells);
  for (std::uint32_t card = 0; card < EcalGeometry::max_cards; ++card) {
    ecal.cell_of_channel[card].fill(none);
    if (card >= cards) continue;
    const auto listed = file.read<std::array<std::uint16_t, EcalGeometry::channels_per_card>>();
    if (std::ranges::max(listed) == 0) continue;  // a row of zeros means that there is no such card
    for (int channel = 0; channel < EcalGeometry::channels_per_card; ++channel) {
      if (listed[channel] >= cells) continue;
      ecal.cell_of_channel[card][channel] = static_cast<std::int16_t>(listed[channel]);
      ++channels_of_cell[listed[channel]];
    }
  }
  for (int cell = 0; cell < cells; ++cell) {
    if (channels_of_cell[cell] > 1) file.fail("cell", cell, "is on more than one channel");
  }
}

void read_neighbours(GeometryFile& file, EcalGeometry& ecal) {
  file.expect_count<std::uint32_t>(std::uint64_t{cells} * EcalGeometry::max_neighbours, "places for neighbours");
  std::vector<std::array<std::uint16_t, EcalGeometry::max_neighbours>> lists(cells);
  for (auto& list : lists) list = file.read<decltype(lists)::value_type>();

  // Older files fill a list up with 0, which is also a cell. True neighbours name each other, and only once.
  for (int cell = 0; cell < cells; ++cell) {
    auto& neighbours = ecal.neighbours[cell];
    neighbours.fill(static_cast<std::int16_t>(cell));
    int count = 0;
    for (const int other : lists[cell]) {
      const bool is_mutual = other < cells && other != cell && std::ranges::count(lists[other], cell) > 0;
      const bool is_true = is_mutual && std::ranges::count(neighbours, other) == 0;
      if (is_true) neighbours[count++] = static_cast<std::int16_t>(other);
    }
  }
}

void read_cells(GeometryFile& file, EcalGeometry& ecal) {
  const std::vector<float> centres = read_array(file, 2 * cells, "coordinates of cells", "a cell's position");
  const std::vector<float> gains = read_array(file, cells, "gains", "a gain");
  for (std::size_t cell = 0; cell < cells; ++cell) {
    if (gains[cell] <= 0) file.fail("cell", cell, "has no positive gain");
    ecal.cell[cell] = {.x = centres[2 * cell], .y = centres[2 * cell + 1], .size = 0, .sin_theta = 0};
    ecal.gain[cell] = gains[cell];
  }
}

void read_placement(GeometryFile& file, EcalGeometry& ecal) {
  // The transform from global to local coordinates, as three rows of four.
  const std::vector<float> transform = read_array(file, 12, "numbers in its transform", "the transform");
  ecal.local_y_per_y = transform[5];
  ecal.local_y_per_z = transform[6];
  ecal.local_y_offset = transform[7];

  // Each plane is (A, B, C, D), with Ax + By + Cz + D = 0.
  constexpr float min_normal_z = 0.9F;
  file.expect_count<std::uint32_t>(12, "numbers for its planes");
  for (EcalGeometry::Plane* plane : {&ecal.front, &ecal.shower_maximum, &ecal.back}) {
    const std::vector<float> terms = file.read_floats(4, "a plane");
    if (terms[2] < min_normal_z) file.fail("a plane does not face the beam");
    *plane = {.z_at_y0 = -terms[3] / terms[2], .dzdy = -terms[1] / terms[2]};
  }
  if (ecal.front.z_at_y0 <= 0 || ecal.back.z_at_y0 <= ecal.front.z_at_y0) file.fail("its planes are out of order in z");
}

void read_areas(GeometryFile& file, EcalGeometry& ecal) {
  constexpr float smallest_module = 1;  // mm
  ecal.module_size = file.read_floats(1, "the size of a module")[0];
  if (ecal.module_size < smallest_module) file.fail("its modules have no size");
  file.expect_count<std::uint32_t>(EcalGeometry::areas().size() + 1, "bounds of areas");
  for (const EcalArea& area : EcalGeometry::areas()) {
    file.expect_count<std::uint32_t>(area.first_cell, "cells before an area");
  }
  file.expect_count<std::uint32_t>(cells, "cells in its areas");
}

/// Fills in LHCb's own placement of the ECAL, which the earliest files leave out.
void assume_placement(EcalGeometry& ecal) {
  constexpr float lean = 0.003601F;
  ecal.module_size = 121.9F;
  ecal.front = {12603, lean};
  ecal.shower_maximum = {12650.5F, lean};
  ecal.back = {13035, lean};
  ecal.local_y_per_y = 1 - lean * lean / 2;
  ecal.local_y_per_z = lean;
  ecal.local_y_offset = -46.38F;
}

void measure_cells(EcalGeometry& ecal) {
  for (const EcalArea& area : EcalGeometry::areas()) {
    const float size = ecal.module_size / static_cast<float>(area.cells_per_module_side);
    for (int cell = area.first_cell; cell < cells; ++cell) ecal.cell[cell].size = size;
  }
  for (EcalGeometry::Cell& cell : ecal.cell) {
    const float radius2 = cell.x * cell.x + cell.y * cell.y;
    const float z = ecal.shower_maximum.z(cell.y);
    cell.sin_theta = radius2 > 0 ? std::sqrt(radius2 / (radius2 + z * z)) : 0;
  }
}

void read_sources(GeometryFile& file, EcalGeometry& ecal) {
  constexpr int slots = EcalGeometry::max_sources * EcalGeometry::cards_per_source;
  constexpr std::int32_t empty_slot = 9999;
  file.expect_count<std::uint32_t>(slots, "numbers of cards");
  const std::vector<std::uint32_t> numbers = file.read_words(slots);
  file.expect_count<std::uint32_t>(slots, "slots");
  std::vector<bool> is_taken(EcalGeometry::max_cards);
  for (int slot = 0; auto& cards : ecal.cards_of_source) {
    for (std::int16_t& card : cards) {
      const auto row = file.read<std::int32_t>();
      card = none;
      if (numbers[slot++] == 0 || row == empty_slot || row == none) continue;
      if (row < 0 || row >= EcalGeometry::max_cards || is_taken[row])
        file.fail("slot", slot - 1, "has a card that is out of range, or in another slot too");
      is_taken[row] = true;
      card = static_cast<std::int16_t>(row);
    }
  }
}

}  // namespace

void read_ecal(GeometryFile file, EcalGeometry& ecal) {
  const bool is_unversioned = file.peek<std::uint32_t>() > version_with_offsets;
  const std::uint32_t version = read_header(file, ecal);
  read_cards(file, ecal);
  read_neighbours(file, ecal);
  read_cells(file, ecal);
  if (is_unversioned && file.is_at_end()) {
    assume_placement(ecal);
  } else {
    read_placement(file, ecal);
    read_areas(file, ecal);
  }
  measure_cells(ecal);
  if (ecal.has_sources) read_sources(file, ecal);
  ecal.seed_offset.fill(0);
  if (version >= version_with_offsets)
    std::ranges::copy(read_array(file, cells, "offsets", "a cell's offset"), ecal.seed_offset.begin());
  file.expect_end();
}

}  // namespace winnow
