#include <array>
#include <numbers>

#include "device/conditions/velo_geometry.h"
#include "input/detector/designs.h"
#include "input/detector/dump_writer.h"

namespace winnow {
namespace {

constexpr int columns_per_chip = 256;
constexpr double pixel_size = 0.055;
constexpr double joint_pixel_width = 0.1375;  // the width of the two columns where chips meet
constexpr double sensor_length = (VeloGeometry::columns - 4) * pixel_size + 4 * joint_pixel_width;
constexpr double sensor_width = VeloGeometry::rows * pixel_size;
constexpr double sensor_overlap = 0.11;
constexpr double sensor_z_offset = 0.581;  // from the middle of the module
constexpr double beam_clearance = 5.1;
constexpr double foil_clearance = 1;  // by which one outer sensor stands back

/// The z of the modules on the side x < 0, in mm. Those on the other side lie `side_z_offset` further on.
constexpr std::array<double, VeloGeometry::modules / 2> station_z{
    -287.5, -262.5, -237.5, -212.5, -137.5, -62.5, -37.5, -12.5, 12.5,  37.5,  62.5,  87.5,  112.5,
    137.5,  162.5,  187.5,  212.5,  237.5,  262.5, 312.5, 387.5, 487.5, 587.5, 637.5, 687.5, 737.5};
constexpr double side_z_offset = 12.5;

/// A module is an L around the beam, turned by 45°. Its axis a points to (1, 1), and b to (−1, 1).
struct ModuleVector {
  double a;
  double b;

  double x() const { return (a - b) / std::numbers::sqrt2; }
  double y() const { return (a + b) / std::numbers::sqrt2; }
};

struct Sensor {
  ModuleVector origin;
  ModuleVector along_u;
  ModuleVector along_v;
  double z;
};

/// Each arm of the L is an inner and an outer sensor, on opposite faces of the module.
constexpr double inner_edge = beam_clearance + sensor_width;
constexpr double outer_edge = inner_edge + sensor_width - sensor_overlap;
constexpr double far_end = beam_clearance - sensor_length;
constexpr std::array<Sensor, VeloGeometry::sensors_per_module> sensors{{
    {{-inner_edge, far_end}, {0, 1}, {1, 0}, -sensor_z_offset},
    {{-outer_edge, beam_clearance - foil_clearance}, {0, -1}, {1, 0}, sensor_z_offset},
    {{beam_clearance, inner_edge}, {-1, 0}, {0, -1}, sensor_z_offset},
    {{far_end, outer_edge}, {1, 0}, {0, -1}, -sensor_z_offset},
}};

double module_z(int module) { return station_z[module / 2] + module % 2 * side_z_offset; }

double column_width(int column) {
  const bool is_at_end = column == 0 || column == VeloGeometry::columns - 1;
  const bool is_at_chip_edge = (column + 1) % columns_per_chip < 2;
  return is_at_chip_edge && !is_at_end ? joint_pixel_width : pixel_size;
}

void put_columns(DumpWriter& dump) {
  std::vector<double> centres;
  std::vector<double> pitches;
  double edge = 0;
  for (int column = 0; column < VeloGeometry::columns; ++column) {
    const double width = column_width(column);
    centres.push_back(edge + width / 2);
    pitches.push_back(column + 1 < VeloGeometry::columns ? (width + column_width(column + 1)) / 2 : width);
    edge += width;
  }
  dump.put_list<float>(centres);
  dump.put_list<float>(pitches);
}

/// A sensor's transform: a rotation, row by row, and a translation.
std::array<double, 12> transform(int module, const Sensor& sensor) {
  const double side = module % 2 == 0 ? 1 : -1;  // half a turn about the beam
  const auto [origin, u, v, z] = sensor;
  const double normal_z = u.a * v.b - u.b * v.a;
  // clang-format off
  return {side * u.x(),      side * v.x(),      0,
          side * u.y(),      side * v.y(),      0,
          0,                 0,                 normal_z,
          side * origin.x(), side * origin.y(), module_z(module) + z};
  // clang-format on
}

}  // namespace

void add_velo(GeometryFiles& files) {
  DumpWriter dump;
  dump.put<std::uint64_t>(VeloGeometry::modules);
  for (int module = 0; module < VeloGeometry::modules; ++module) dump.put(static_cast<float>(module_z(module)));
  put_columns(dump);
  dump.put_all<std::uint64_t>({VeloGeometry::sensors, transform(0, sensors[0]).size()});
  for (int module = 0; module < VeloGeometry::modules; ++module) {
    for (const Sensor& sensor : sensors) dump.put_all<float>(transform(module, sensor));
  }
  files.set("velo_geometry.bin", dump.bytes());

  DumpWriter beamline;
  beamline.put_all<float>({0, 0});
  files.set("beamline.bin", beamline.bytes());
}

}  // namespace winnow
