#include <array>

#include "device/conditions/scifi_geometry.h"
#include "device/event_model/banks/source_id.h"
#include "input/detector/designs.h"
#include "input/detector/dump_writer.h"

namespace winnow {
namespace {

constexpr int stations = 3;
constexpr int layers_per_station = scifi_layers / stations;
constexpr int quarters_per_layer = 4;  // bit 0 is set for x > 0, and bit 1 for y > 0
constexpr int quarters = scifi_layers * quarters_per_layer;
constexpr int places_per_quarter = ScifiGeometry::mats / quarters;
constexpr int mats_per_module = 4;
constexpr int sipms_per_mat = 4;
constexpr int cells_per_sipm = 128;
constexpr std::array<int, stations> modules_per_quarter{5, 5, 6};

constexpr std::array<double, stations> station_z{7931, 8613, 9298};
constexpr std::array<double, layers_per_station> layer_z_offset{-104.9, -35.1, 35.1, 104.9};
constexpr double module_spacing = 530;
constexpr double mat_spacing = 130.8;
constexpr double fibre_length = 2424;
constexpr double mirror_gap = 3;         // between the upper and the lower fibres
constexpr double beam_hole_depth = 115;  // cut from the innermost mat
constexpr double stereo_hole_shift = 23;
constexpr double cell_width = 0.25;
constexpr double die_gap = 0.22;
constexpr double sipm_spacing = 32.7;
constexpr double active_width = (sipms_per_mat - 1) * sipm_spacing + cells_per_sipm * cell_width + die_gap;

/// The SiPM of a quarter at which each of its boards starts. The last station has a sixth module but no more boards.
constexpr int boards_per_quarter = ScifiGeometry::max_boards / quarters;
constexpr std::array<std::array<int, boards_per_quarter>, stations> first_sipm{
    {{0, 16, 32, 48, 64}, {0, 16, 32, 48, 64}, {0, 16, 36, 56, 76}}};

/// A fibre mat. A place without a mat has only zeros.
struct Mat {
  double x, y, z;     // the middle of the mirror end
  double ux, uy, uz;  // across the fibres, towards higher channels
  double u_begin, half_pitch, die_gap, sipm_pitch;
  double dxdy, dzdy, length_in_y;
};

int station_of(int quarter) { return quarter / (quarters_per_layer * layers_per_station); }

Mat make_mat(int quarter, int module, int mat) {
  const int layer = quarter / quarters_per_layer;
  const double side = (quarter & 1) != 0 ? 1 : -1;
  const double half = (quarter & 2) != 0 ? 1 : -1;
  const double direction = layer % 2 == 0 ? -half : half;  // the sign in x of rising channels
  const Angle stereo = stereo_angle(layer);

  // A module turns about its own middle. From there, u runs across it and v along it.
  const double module_x = side * (module + 0.5) * module_spacing / stereo.cos;
  const double u = direction * (mat - (mats_per_module - 1) / 2.) * mat_spacing;
  double cut = 0;
  if (module == 0 && side * u < -mat_spacing) {
    // Turning moves the hole up or down, and a cut of another depth moves it back.
    cut = beam_hole_depth + (stereo.sin == 0 ? 0 : std::copysign(stereo_hole_shift, half * u * stereo.sin));
  }
  const double v = half * (mirror_gap / 2 + cut);
  const double y = v * stereo.cos - u * stereo.sin;
  return {.x = module_x + u * stereo.cos + v * stereo.sin,
          .y = y,
          .z = station_z[station_of(quarter)] + layer_z_offset[layer % layers_per_station] + upright_slope * y,
          .ux = direction * stereo.cos,
          .uy = -direction * stereo.sin,
          .uz = -direction * stereo.sin * upright_slope,
          .u_begin = -active_width / 2,
          .half_pitch = cell_width / 2,
          .die_gap = die_gap,
          .sipm_pitch = sipm_spacing,
          .dxdy = stereo.tan,
          .dzdy = upright_slope,
          .length_in_y = half * (fibre_length - cut) * stereo.cos};
}

/// As in the real detector, the links are not in the order of their channels.
void put_link_map(DumpWriter& dump, const std::vector<int>& first_channels) {
  constexpr int not_connected = 0x3800;
  for (int board = 0; board < ScifiGeometry::max_boards; ++board) {
    const bool is_side_a = (board / boards_per_quarter & 1) != 0;
    dump.put<std::uint32_t>(source_id::of(source_id::scifi_a + (is_side_a ? 0 : 1), board));
  }
  for (int board = 0; board < ScifiGeometry::max_boards; ++board) {
    const int station = station_of(board / boards_per_quarter);
    const int place = board % boards_per_quarter;
    const int end = place + 1 < boards_per_quarter ? first_sipm[station][place + 1]
                                                   : modules_per_quarter[station] * mats_per_module * sipms_per_mat;
    const int links = end - first_sipm[station][place];
    for (int link = 0; link < ScifiGeometry::max_links; ++link) {
      dump.put<std::uint32_t>(link < links ? first_channels[board] + (links - 1 - link) * cells_per_sipm
                                           : not_connected);
    }
  }
}

}  // namespace

void add_scifi(GeometryFiles& files, Readout readout) {
  std::vector<int> modules;
  std::vector<int> first_channels;
  std::vector<Mat> mats(ScifiGeometry::mats);
  std::uint32_t mat_count = 0;
  for (int quarter = 0; quarter < quarters; ++quarter) {
    const int first_place = quarter * places_per_quarter;
    modules.push_back(modules_per_quarter[station_of(quarter)]);
    for (int mat = 0; mat < modules.back() * mats_per_module; ++mat, ++mat_count) {
      mats[first_place + mat] = make_mat(quarter, mat / mats_per_module, mat % mats_per_module);
    }
    for (const int sipm : first_sipm[station_of(quarter)]) {
      first_channels.push_back(scifi_channel::first + (first_place * sipms_per_mat + sipm) * cells_per_sipm);
    }
  }

  const std::uint32_t version = readout == Readout::run3 ? 1 : 0;
  DumpWriter dump;
  dump.put_all<std::uint32_t>({stations, layers_per_station, scifi_layers, quarters_per_layer, quarters});
  dump.put_all<std::uint32_t>(modules);
  dump.put_all<std::uint32_t>({mats_per_module, mat_count, ScifiGeometry::max_boards, version});
  if (readout == Readout::run3) {
    put_link_map(dump, first_channels);
  } else {
    dump.put_all<std::uint32_t>(first_channels);
  }
  dump.put<std::uint32_t>(ScifiGeometry::mats);
  for (const auto member : {&Mat::x, &Mat::y, &Mat::z, &Mat::ux, &Mat::uy, &Mat::uz, &Mat::u_begin, &Mat::half_pitch,
                            &Mat::die_gap, &Mat::sipm_pitch, &Mat::dxdy, &Mat::dzdy, &Mat::length_in_y}) {
    dump.put_column<float>(mats, member);
  }
  files.set("scifi_geometry.bin", dump.bytes());
}

}  // namespace winnow
