#include "host/geometry/read_ut.h"

#include <algorithm>
#include <cmath>

#include "device/event_model/banks/ut_bank.h"
#include "device/event_model/lhcb_id.h"

namespace winnow {
namespace {

struct PlacedSector {
  UtGeometry::Sector sector;
  bool is_backward;
  float extra_dxdy = 0;
};

using Sectors = std::vector<PlacedSector>;
using Words = std::vector<std::uint32_t>;

// Sectors are numbered layer by layer, and within a layer stave by stave from −x to +x.
constexpr std::array<int, ut_layers + 1> layer_begin{0, 248, 496, 772, 1048};
constexpr int sector_count = layer_begin.back();

int layer_of(int sector) {
  return static_cast<int>(std::ranges::upper_bound(layer_begin, sector) - layer_begin.begin()) - 1;
}

float layer_mean(const std::vector<float>& values, int layer) {
  double sum = 0;
  for (int sector = layer_begin[layer]; sector < layer_begin[layer + 1]; ++sector) sum += values[sector];
  return static_cast<float>(sum / (layer_begin[layer + 1] - layer_begin[layer]));
}

/// The file's x0 goes with the sector's own slope, but the searches know only the layer's. Both lines are made to meet
/// in the middle of each strip.
void refer_to_layer(PlacedSector& placed, float extra_dxdy) {
  UtGeometry::Sector& sector = placed.sector;
  sector.x0 += extra_dxdy * (sector.y_begin + sector.length / 2);
  sector.x0_per_strip += extra_dxdy * sector.y_per_strip;
  placed.extra_dxdy = extra_dxdy;
}

Sectors read_sectors(GeometryFile& file, std::array<UtGeometry::Layer, ut_layers>& layers) {
  constexpr float largest_pitch = 1;  // mm
  constexpr float stereo_slope = 0.08748867F;
  constexpr std::array<float, ut_layers> nominal_dxdy{0, stereo_slope, -stereo_slope, 0};

  file.expect_count<std::uint16_t>(sector_count, "sectors");
  const auto version = file.read<std::uint16_t>();
  if (version > 1) file.fail("version", version, "is unknown");
  const Words first_strip = file.read_words(sector_count);
  file.read_floats(sector_count, "a pitch", largest_pitch);
  const std::vector<float> length = file.read_floats(sector_count, "a strip's length");
  const std::vector<float> x_step = file.read_floats(sector_count, "a step in x", largest_pitch);
  const std::vector<float> y_step = file.read_floats(sector_count, "a step in y", largest_pitch);
  const std::vector<float> z_step = file.read_floats(sector_count, "a step in z", largest_pitch);
  const std::vector<float> x = file.read_floats(sector_count, "a sector's x");
  const std::vector<float> y = file.read_floats(sector_count, "a sector's y");
  std::vector<float> z = file.read_floats(sector_count, "a sector's z");
  file.read_floats(sector_count, "a cosine", 1);
  const std::vector<float> dxdy = file.read_floats(version == 1 ? sector_count : 0, "a strip's slope", 1);
  file.expect_end();

  Sectors sectors;
  for (int i = 0; i < sector_count; ++i) {
    if (first_strip[i] > 1) file.fail("the first strip of sector", i, "is out of range");
    if (x_step[i] == 0 || length[i] == 0 || z[i] == 0) file.fail("sector", i, "has no size or no place");
    const bool is_backward = z[i] < 0;
    z[i] = std::abs(z[i]);
    const auto shift = static_cast<float>(1 - first_strip[i]);
    sectors.push_back({{.x0 = x[i] + shift * x_step[i],
                        .x0_per_strip = x_step[i],
                        .z0 = z[i] + shift * z_step[i],
                        .z0_per_strip = z_step[i],
                        .y_begin = y[i] + shift * y_step[i],
                        .y_per_strip = y_step[i],
                        .length = length[i]},
                       is_backward});
  }
  for (int layer = 0; layer < ut_layers; ++layer) {
    layers[layer] = {layer_mean(z, layer), version == 1 ? layer_mean(dxdy, layer) : nominal_dxdy[layer]};
    if (layer > 0 && layers[layer].z <= layers[layer - 1].z) file.fail("layer", layer, "is out of order in z");
  }
  for (int i = 0; i < std::ssize(dxdy); ++i) refer_to_layer(sectors[i], dxdy[i] - layers[layer_of(i)].dxdy);
  return sectors;
}

/// The sector that an address of the old kind names, or `none`. Its parts count from 1.
int old_sector(std::uint32_t station, std::uint32_t layer, std::uint32_t region, std::uint32_t sector) {
  constexpr int regions = 3;
  constexpr int central_sectors = 80;
  if (station - 1 >= 2 || layer - 1 >= 2 || region - 1 >= regions) return none;
  const int begin = layer_begin[2 * (station - 1) + layer - 1];
  const int end = layer_begin[2 * (station - 1) + layer];
  const int outer_sectors = (end - begin - central_sectors) / 2;
  const std::array<int, regions + 1> region_begin{begin, begin + outer_sectors, end - outer_sectors, end};
  const auto size = static_cast<std::uint32_t>(region_begin[region] - region_begin[region - 1]);
  return sector - 1 < size ? region_begin[region - 1] + static_cast<int>(sector - 1) : none;
}

struct NewAddress {
  std::uint32_t sub_sector;
  std::uint32_t module;
  std::uint32_t face;
  std::uint32_t stave;  // counted from the beam outwards
  std::uint32_t layer;
  std::uint32_t side;  // 0 for x < 0
};

int new_sector(const NewAddress& address) {
  constexpr int modules = 8;
  const std::uint32_t staves = address.layer < 2 ? 8 : 9;
  if (address.sub_sector > 1 || address.module >= modules || address.face > 1 || address.stave >= staves ||
      address.layer >= ut_layers || address.side > 1) {
    return none;
  }
  const std::span<const std::uint32_t> order = sectors_of_ut_stave(address.stave);
  const std::uint32_t level = 2 * address.module + 1 - address.face;
  const auto found = std::ranges::find(order, 10 * level + address.sub_sector);
  if (found == order.end()) return none;

  int further_in = 0;
  for (std::uint32_t stave = 0; stave < address.stave; ++stave) {
    further_in += static_cast<int>(sectors_of_ut_stave(stave).size());
  }
  const int middle = (layer_begin[address.layer] + layer_begin[address.layer + 1]) / 2;
  const int first = address.side == 1 ? middle + further_in : middle - further_in - static_cast<int>(order.size());
  return first + static_cast<int>(found - order.begin());
}

/// The file's arrays by slot: the parts of a sector's address, and last its channel ID, or 0 for an unused slot.
struct BoardMap {
  static constexpr std::size_t old_arrays = 5;
  static constexpr std::size_t new_arrays = 8;

  Words strips;  // the strips on each input, by board
  std::vector<Words> arrays;

  bool is_old() const { return arrays.size() == old_arrays; }

  int sector(int slot) const {
    const auto part = [&](int array) { return arrays[array][slot]; };
    return is_old() ? old_sector(part(0), part(1), part(2), part(3))
                    : new_sector({part(0), part(1), part(2), part(3), part(4), part(5)});
  }
};

BoardMap read_board_map(GeometryFile& file) {
  const std::size_t boards = file.read<std::uint32_t>();
  if (boards == 0 || boards > UtGeometry::max_boards) file.fail("damaged or of another kind: it has", boards, "boards");
  const std::size_t slots = boards * UtGeometry::sectors_per_board;

  // Only the size tells the layouts apart. The oldest has no version.
  const auto unversioned_bytes = [&](std::size_t arrays) {
    return sizeof(std::uint32_t) * (1 + boards + arrays * slots);
  };
  if (file.size() != unversioned_bytes(BoardMap::old_arrays)) {
    const auto version = file.read<std::uint32_t>();
    if (version != UtBank::version_with_clusters && version != UtBank::version_with_strips)
      file.fail("version", version, "is unknown");
  }
  const bool is_old = file.size() <= unversioned_bytes(BoardMap::old_arrays + 1);

  BoardMap map{file.read_words(boards), std::vector<Words>(is_old ? BoardMap::old_arrays : BoardMap::new_arrays)};
  for (Words& array : map.arrays) array = file.read_words(slots);
  file.expect_end();
  return map;
}

}  // namespace

std::span<const std::uint32_t> sectors_of_ut_stave(std::uint32_t stave) {
  static constexpr auto innermost = std::to_array<std::uint32_t>(
      {0, 10, 20, 30, 40, 50, 51, 60, 61, 70, 71, 81, 80, 91, 90, 101, 100, 110, 120, 130, 140, 150});
  static constexpr auto second =
      std::to_array<std::uint32_t>({0, 10, 20, 30, 40, 50, 51, 60, 61, 91, 90, 101, 100, 110, 120, 130, 140, 150});
  static constexpr auto outer =
      std::to_array<std::uint32_t>({0, 10, 20, 30, 40, 50, 60, 90, 100, 110, 120, 130, 140, 150});
  if (stave == 0) return innermost;
  if (stave == 1) return second;
  return outer;
}

void read_ut(GeometryFile& sectors, GeometryFile& boards, UtGeometry& ut) {
  ut = {};
  const Sectors placed = read_sectors(sectors, ut.layer);
  const BoardMap map = read_board_map(boards);
  const Words& channels = map.arrays.back();

  for (int slot = 0; slot < std::ssize(channels); ++slot) {
    if (channels[slot] == 0) continue;
    const int board = slot / UtGeometry::sectors_per_board;
    const int sector = map.sector(slot);
    if (sector == none) boards.fail("board", board, "reads a sector that does not exist");
    if (map.strips[board] != UtGeometry::strips_per_sector) boards.fail("board", board, "has a wrong number of strips");
    if (channels[slot] >= lhcb_id::channel_mask / 2) boards.fail("board", board, "has a channel ID out of range");

    // The old IDs count strips from 1.
    const int first_channel = static_cast<int>(channels[slot]) & -UtGeometry::strips_per_sector;
    ut.sector[slot] = placed[sector].sector;
    ut.sector[slot].id = lhcb_id::ut_tag | (first_channel + (map.is_old() ? 1 : 0));
    ut.extra_dxdy[slot] = placed[sector].extra_dxdy;
    ut.layer_of_slot[slot] = layer_of(sector);
    const int input_bit = 1 << slot % UtGeometry::sectors_per_board;
    ut.connected_inputs[board] |= input_bit;
    if (placed[sector].is_backward) ut.backward_inputs[board] |= input_bit;
  }
}

}  // namespace winnow
