#include "host/geometry/read_scifi.h"

#include <cmath>

namespace winnow {
namespace {

constexpr int mats_per_layer = ScifiGeometry::mats / scifi_layers;
constexpr int real_mats = 1024;

/// The SciFi file's arrays with a value for each mat, in the file's order.
struct MatArrays {
  using Values = std::vector<float>;

  explicit MatArrays(GeometryFile& file) {
    file.expect_count<std::uint32_t>(ScifiGeometry::mats, "places for mats");
    for (Values* array : {&x, &y, &z}) *array = file.read_floats(ScifiGeometry::mats, "a mat's position");
    for (Values* array : {&ux, &uy, &uz}) *array = file.read_floats(ScifiGeometry::mats, "a mat's direction", 1.01F);
    for (Values* array : {&u_begin, &half_pitch, &die_gap, &sipm_pitch}) {
      *array = file.read_floats(ScifiGeometry::mats, "a size in a mat", 1000);
    }
    for (Values* array : {&dxdy, &dzdy}) *array = file.read_floats(ScifiGeometry::mats, "a fibre's slope", 1);
    length = file.read_floats(ScifiGeometry::mats, "a fibre's length");
  }

  bool exists(int mat) const { return mat >= 0 && mat < ScifiGeometry::mats && half_pitch[mat] != 0; }

  Values x, y, z;     // the middle of the mirror end
  Values ux, uy, uz;  // across the fibres, towards higher channels
  Values u_begin, half_pitch, die_gap, sipm_pitch;
  Values dxdy, dzdy, length;
};

struct ReadoutMap {
  std::uint32_t version;
  /// Each board's first channel or, where there are `links`, its source ID.
  std::vector<std::uint32_t> boards;
  std::vector<std::uint32_t> links;
};

/// Reads the start of the SciFi file, up to the arrays of the mats.
ReadoutMap read_readout_map(GeometryFile& file) {
  constexpr int stations = 3;
  constexpr int quarters_per_layer = 4;
  constexpr int quarters = scifi_layers * quarters_per_layer;
  constexpr int mats_per_module = 4;
  file.expect_count<std::uint32_t>(stations, "stations");
  file.expect_count<std::uint32_t>(scifi_layers / stations, "layers in a station");
  file.expect_count<std::uint32_t>(scifi_layers, "layers");
  file.expect_count<std::uint32_t>(quarters_per_layer, "quarters in a layer");
  file.expect_count<std::uint32_t>(quarters, "quarters");
  file.skip_words(quarters);
  file.expect_count<std::uint32_t>(mats_per_module, "mats in a module");
  file.expect_count<std::uint32_t>(real_mats, "mats");
  const std::size_t boards = file.read<std::uint32_t>();
  if (boards == 0 || boards > ScifiGeometry::max_boards)
    file.fail("damaged or of another kind: it has", boards, "boards");

  // The oldest files have no version, and go straight on to the channels.
  constexpr std::uint32_t newest_version = 3;
  const std::uint32_t version = file.peek<std::uint32_t>() < scifi_channel::first ? file.read<std::uint32_t>() : 0;
  if (version > newest_version) file.fail("version", version, "is unknown");
  return {version, file.read_words(boards), file.read_words(version % 2 * boards * ScifiGeometry::max_links)};
}

/// From version 2 on, the mats are followed by means of the layers, and in most files by a shift of each cell.
void read_cell_shifts(GeometryFile& file, ScifiGeometry& scifi) {
  constexpr float largest_shift = 0x7FFF * ScifiGeometry::shift_unit;
  file.skip_words(2 * scifi_layers);
  scifi.has_cell_shifts = !file.is_at_end();
  if (!scifi.has_cell_shifts) return;
  const std::vector<float> shifts = file.read_floats(2 * scifi.cell_shifts.size(), "a cell's shift", largest_shift);
  const auto units = [&](std::size_t cell) {
    return static_cast<int>(std::lround(shifts[cell] / ScifiGeometry::shift_unit));
  };
  for (std::size_t pair = 0; pair < scifi.cell_shifts.size(); ++pair) {
    scifi.cell_shifts[pair] = units(2 * pair + 1) * 0x10000 + (units(2 * pair) & 0xFFFF);
  }
}

/// Tabulates the position of each half cell across a mat. One table serves all mats, so they must be built alike.
void tabulate_half_cells(const GeometryFile& file, const MatArrays& mats, ScifiGeometry& scifi) {
  constexpr int half_cells_per_die = 128;
  if (mats.half_pitch[0] <= 0) file.fail("mat 0 has no positive pitch");
  const double half_pitch = mats.half_pitch[0];
  const double die_gap = mats.die_gap[0];
  const double sipm_pitch = mats.sipm_pitch[0];
  for (int mat = 0; mat < ScifiGeometry::mats; ++mat) {
    const bool alike =
        mats.half_pitch[mat] == half_pitch && mats.die_gap[mat] == die_gap && mats.sipm_pitch[mat] == sipm_pitch;
    if (mats.exists(mat) && !alike) file.fail("mat", mat, "has other pitches than the first");
  }
  for (int index = 0; index < ScifiGeometry::half_cells_per_mat; ++index) {
    const int sipm = index / (2 * half_cells_per_die);
    const int half_cell = index % (2 * half_cells_per_die);
    const int die = half_cell / half_cells_per_die;
    scifi.half_cell_u[index] = static_cast<float>((half_cell + 1) * half_pitch + die * die_gap + sipm * sipm_pitch);
  }
}

void place_mat(const MatArrays& mats, int mat, ScifiGeometry& scifi) {
  const auto rounded = [](double value) { return static_cast<float>(value); };
  const double u = mats.u_begin[mat];
  const double dxdy = mats.dxdy[mat];
  const double dzdy = mats.dzdy[mat];
  const double y = mats.y[mat] + u * mats.uy[mat];
  scifi.mat[mat] = {.x0 = rounded(mats.x[mat] + u * mats.ux[mat] - dxdy * y),
                    .x0_per_u = rounded(mats.ux[mat] - dxdy * mats.uy[mat]),
                    .z0 = rounded(mats.z[mat] + u * mats.uz[mat] - dzdy * y),
                    .z0_per_u = rounded(mats.uz[mat] - dzdy * mats.uy[mat])};
  scifi.fibres[mat] = {rounded(y), mats.uy[mat], mats.length[mat], mats.dxdy[mat]};
  scifi.fibre_dzdy[mat] = mats.dzdy[mat];
}

void place_layer(const GeometryFile& file, const MatArrays& mats, int layer, ScifiGeometry& scifi) {
  double z = 0;
  double dxdy = 0;
  double dzdy = 0;
  int count = 0;
  for (int mat = layer * mats_per_layer; mat < (layer + 1) * mats_per_layer; ++mat) {
    if (!mats.exists(mat)) continue;
    place_mat(mats, mat, scifi);
    if (std::abs(scifi.mat[mat].x0_per_u) < 0.5F) file.fail("mat", mat, "does not measure x");
    z += scifi.mat[mat].z0;
    dxdy += mats.dxdy[mat];
    dzdy += mats.dzdy[mat];
    ++count;
  }
  if (count == 0) file.fail("layer", layer, "has no mats");
  scifi.layer[layer] = {static_cast<float>(z / count), static_cast<float>(dxdy / count),
                        static_cast<float>(dzdy / count)};
  if (scifi.layer[layer].z <= (layer == 0 ? 0 : scifi.layer[layer - 1].z))
    file.fail("layer", layer, "is out of order in z");
}

/// How many links, from a board's first, read a mat that exists.
int count_links(const MatArrays& mats, std::uint32_t first_channel) {
  using namespace scifi_channel;
  if (first_channel % (1 << sipm_shift) != 0) return 0;
  const auto mat_of = [&](int link) {
    return static_cast<int>((first_channel - first + (link << sipm_shift)) >> mat_shift);
  };
  int links = 0;
  while (links < ScifiGeometry::max_links && mats.exists(mat_of(links))) ++links;
  return links;
}

void map_links(const GeometryFile& file, const ReadoutMap& map, const MatArrays& mats, int board,
               ScifiGeometry& scifi) {
  constexpr std::uint32_t not_connected = 0x3800;
  const std::uint32_t source = map.boards[board];
  if (source >= scifi.board_of_source.size() || scifi.board_of_source[source] != 0) {
    file.fail("the source ID of board", board, "is out of range, or comes twice");
  }
  scifi.board_of_source[source] = board + 1;
  for (int link = 0; link < ScifiGeometry::max_links; ++link) {
    const std::uint32_t channel = map.links[board * ScifiGeometry::max_links + link];
    if (channel == not_connected) continue;
    if (count_links(mats, channel) == 0) file.fail("board", board, "reads a SiPM that does not exist");
    scifi.link_channel[board][link] = static_cast<int>(channel);
  }
}

}  // namespace

std::size_t start_of_mat_arrays(GeometryFile file) {
  read_readout_map(file);
  file.skip_words(1);
  return file.bytes_read();
}

void read_scifi(GeometryFile file, ScifiGeometry& scifi) {
  const ReadoutMap map = read_readout_map(file);
  const MatArrays mats{file};
  std::memset(&scifi, 0, sizeof scifi);
  if (map.version >= 2) read_cell_shifts(file, scifi);
  file.expect_end();

  tabulate_half_cells(file, mats, scifi);
  for (int layer = 0; layer < scifi_layers; ++layer) place_layer(file, mats, layer, scifi);
  scifi.board_count = static_cast<int>(map.boards.size());
  scifi.has_link_map = !map.links.empty();
  for (int board = 0; board < scifi.board_count; ++board) {
    if (scifi.has_link_map) {
      map_links(file, map, mats, board, scifi);
      continue;
    }
    const int links = count_links(mats, map.boards[board]);
    if (links == 0) file.fail("board", board, "starts at a SiPM that does not exist");
    scifi.board[board] = {static_cast<int>(map.boards[board]), links};
  }
}

}  // namespace winnow
