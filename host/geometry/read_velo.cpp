#include "host/geometry/read_velo.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace winnow {
namespace {

template <std::size_t Count>
void read_list(GeometryFile& file, std::array<float, Count>& list, std::string_view items, std::string_view value) {
  file.expect_count<std::uint64_t>(Count, items);
  std::ranges::copy(file.read_floats(Count, value), list.begin());
}

bool has_orthonormal_axes(const VeloGeometry::Sensor& sensor) {
  constexpr float tolerance = 1e-2F;
  const auto dot = [](const auto& a, const auto& b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.F); };
  return std::abs(dot(sensor.along_u, sensor.along_u) - 1) < tolerance &&
         std::abs(dot(sensor.along_v, sensor.along_v) - 1) < tolerance &&
         std::abs(dot(sensor.along_u, sensor.along_v)) < tolerance;
}

}  // namespace

void read_velo(GeometryFile file, VeloGeometry& velo) {
  read_list(file, velo.module_z, "modules", "a module's z");
  read_list(file, velo.column_u, "columns", "a column's position");
  read_list(file, velo.column_pitch, "column pitches", "a column's pitch");
  for (int module = 2; module < VeloGeometry::modules; ++module) {
    if (velo.module_z[module] <= velo.module_z[module - 2]) file.fail("module", module, "is out of order in z");
  }
  for (int column = 0; column < VeloGeometry::columns; ++column) {
    if (velo.column_pitch[column] <= 0) file.fail("column", column, "has no positive pitch");
  }

  // A transform is a rotation, row by row, and then a translation.
  constexpr int transform_size = 12;
  file.expect_count<std::uint64_t>(VeloGeometry::sensors, "sensors");
  file.expect_count<std::uint64_t>(transform_size, "numbers for each sensor");
  for (int sensor = 0; sensor < VeloGeometry::sensors; ++sensor) {
    const std::vector<float> m = file.read_floats(transform_size, "a sensor's transform");
    velo.sensor[sensor] = {.origin{m[9], m[10], m[11]}, .along_u{m[0], m[3], m[6]}, .along_v{m[1], m[4], m[7]}};
    if (!has_orthonormal_axes(velo.sensor[sensor])) file.fail("the transform of sensor", sensor, "is not a rotation");
  }
  file.expect_end();
}

Beamline read_beamline(GeometryFile file) {
  // The oldest form is just x and y. Later ones start with a version, and go on to z and the shape of the beam.
  constexpr std::size_t unversioned_bytes = 8;
  constexpr std::array<std::size_t, 2> further_words{7, 9};
  constexpr float largest_offset = 100 * mm;

  std::size_t unused_words = 0;
  if (file.size() > unversioned_bytes) {
    const auto version = file.read<std::uint32_t>();
    if (version < 1 || version > further_words.size())
      file.fail("too long or of another kind: version", version, "is unknown");
    unused_words = further_words.at(version - 1);
  }
  const std::vector<float> position = file.read_floats(2, "the beam's position", largest_offset);
  file.skip_words(unused_words);
  file.expect_end();
  return {position[0], position[1]};
}

}  // namespace winnow
