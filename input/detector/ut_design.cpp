#include <array>

#include "device/conditions/ut_geometry.h"
#include "device/event_model/banks/ut_bank.h"
#include "host/geometry/read_ut.h"
#include "input/detector/designs.h"
#include "input/detector/dump_writer.h"

namespace winnow {
namespace {

constexpr std::array<double, ut_layers> layer_z{2327.5, 2372.5, 2597.5, 2642.5};
constexpr std::array<int, ut_layers> staves_per_side{8, 8, 9, 9};
constexpr int sensors_per_stave = 14;
constexpr double sensor_size = 97.28;     // a square of 512 strips
constexpr double sensor_spacing = 96.08;  // along and across the staves
constexpr double stave_z_offset = 5;      // neighbours overlap, so they stand in front of the layer and behind it
constexpr double face_z_offset = 2.2175;  // and so do the sensors on a stave

constexpr int boards = 240;
constexpr int boards_per_layer = 64;  // with the gaps in the numbering

struct Sector {
  // The sector's address. An unused input of a board has only zeros.
  int sub_sector;
  int module;
  int face;
  int stave;  // from the beam outwards
  int layer;
  int side;  // 0 for x < 0
  int type;
  int first_channel;

  // The sector's geometry, in mm. Strip 0 starts at `y` and meets y = 0 at `x`.
  double pitch;
  double length_in_y;
  double x_per_strip;
  double y_per_strip;
  double x;
  double y;
  double z;
  double cos;
};

/// A stave's 14 sensors are numbered as 16 levels, since the two at the beam have an upper and a lower half.
int sensor_of_level(int level) { return level < 7 ? level : level < 9 ? level - 1 : level - 2; }

Sector addressed(int layer, int side, int stave, int level, int sub_sector) {
  constexpr int ut_type = 2;
  const int module = level / 2;
  const int face = 1 - level % 2;
  const int channel =
      sub_sector << 9 | module << 10 | face << 13 | stave << 14 | layer << 18 | side << 20 | ut_type << 21;
  return {sub_sector, module, face, stave, layer, side, ut_type, channel};
}

void place(Sector& sector, int level) {
  const int sensor = sensor_of_level(level);
  const double height = sensor - (sensors_per_stave - 1) / 2.;  // in sensors, from the beam
  const bool is_behind = (sector.stave + sector.side) % 2 == 1;
  const double stave_z = is_behind ? stave_z_offset : -stave_z_offset;
  sector.z = layer_z[sector.layer] + stave_z + (is_behind == (sensor % 2 == 0) ? face_z_offset : -face_z_offset);

  // The sensors near the beam have two sectors of half the pitch, and the nearest four of half the length too.
  const bool is_fine = sector.stave < 2 && std::abs(height) < 2;
  const bool is_short = sector.stave == 0 && std::abs(height) < 1;
  const bool is_right_half = is_fine && (sector.sub_sector == 1) == (is_behind == (std::abs(height) > 1));
  const bool is_upper_half = is_short && level % 2 == 1;
  sector.pitch = sensor_size / UtGeometry::strips_per_sector / (is_fine ? 2 : 1);

  // Staves are spaced evenly as seen from the collisions. u is across a stave, and v along it.
  const double stave_u =
      (sector.side == 0 ? -1 : 1) * (sector.stave + 0.5) * sensor_spacing * (1 + stave_z / layer_z[sector.layer]);
  const double u = (is_right_half ? 0 : -sensor_size / 2) + sector.pitch / 2;
  const double v = height * sensor_spacing - (is_upper_half ? 0 : sensor_size / 2);

  // A stave turns about its own middle, but the two around the beam pipe turn about the beam.
  const Angle stereo = stereo_angle(sector.layer);
  sector.x = (stave_u + u) / stereo.cos;
  sector.y = v * stereo.cos - (u + (sector.stave == 0 ? stave_u : 0)) * stereo.sin;
  sector.x_per_strip = sector.pitch / stereo.cos;
  sector.y_per_strip = -sector.pitch * stereo.sin;
  sector.length_in_y = sensor_size / (is_short ? 2 : 1) * stereo.cos;
  sector.cos = stereo.cos;
}

/// All sectors of the UT, in the order of their numbers.
std::vector<Sector> make_sectors() {
  std::vector<Sector> sectors;
  for (int layer = 0; layer < ut_layers; ++layer) {
    for (int column = -staves_per_side[layer]; column < staves_per_side[layer]; ++column) {
      const int side = column < 0 ? 0 : 1;
      const int stave = column < 0 ? -1 - column : column;
      for (const int code : sectors_of_ut_stave(stave)) {
        sectors.push_back(addressed(layer, side, stave, code / 10, code % 10));
        place(sectors.back(), code / 10);
      }
    }
  }
  return sectors;
}

std::string sector_dump(const std::vector<Sector>& sectors) {
  constexpr std::uint16_t version = 0;
  constexpr std::uint32_t first_strip = 1;
  DumpWriter dump;
  dump.put_all<std::uint16_t>({static_cast<std::uint16_t>(sectors.size()), version});
  dump.put_all<std::uint32_t>(std::vector(sectors.size(), first_strip));
  for (const auto member : {&Sector::pitch, &Sector::length_in_y, &Sector::x_per_strip, &Sector::y_per_strip}) {
    dump.put_column<float>(sectors, member);
  }
  dump.put_all<float>(std::vector<float>(sectors.size()));  // z does not change from strip to strip
  for (const auto member : {&Sector::x, &Sector::y, &Sector::z, &Sector::cos}) dump.put_column<float>(sectors, member);
  return dump.bytes();
}

/// The bytes of ut_boards.bin. Each layer's boards read its sectors in order.
std::string board_dump(const std::vector<Sector>& sectors, int bank_version) {
  std::vector<Sector> slots(boards * UtGeometry::sectors_per_board);
  std::vector<int> strips_per_input(boards);
  std::array<int, ut_layers> connected{};
  for (const Sector& sector : sectors) {
    const int slot = sector.layer * boards_per_layer * UtGeometry::sectors_per_board + connected[sector.layer]++;
    slots[slot] = sector;
    strips_per_input[slot / UtGeometry::sectors_per_board] = UtGeometry::strips_per_sector;
  }

  DumpWriter dump;
  dump.put_all<std::uint32_t>({boards, static_cast<std::uint32_t>(bank_version)});
  dump.put_all<std::uint32_t>(strips_per_input);
  for (const auto member : {&Sector::sub_sector, &Sector::module, &Sector::face, &Sector::stave, &Sector::layer,
                            &Sector::side, &Sector::type, &Sector::first_channel}) {
    dump.put_column<std::uint32_t>(slots, member);
  }
  return dump.bytes();
}

}  // namespace

void add_ut(GeometryFiles& files, Readout readout) {
  const std::vector<Sector> sectors = make_sectors();
  files.set("ut_geometry.bin", sector_dump(sectors));
  files.set("ut_boards.bin", board_dump(sectors, readout == Readout::run3 ? UtBank::version_with_strips
                                                                          : UtBank::version_with_clusters));
}

}  // namespace winnow
