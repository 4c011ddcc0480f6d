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

/// Newer files end with a mask, whose bits count the planes from the last, and may have a word of padding after it.
int read_masked_planes(GeometryFile& file) {
  constexpr int planes = VeloGeometry::modules / 2;
  if (file.is_at_end()) return 0;
  const auto mask = file.read<std::uint32_t>();
  if (mask >> planes != 0) file.fail("the mask of missing modules,", mask, "names a pair that does not exist");
  if (!file.is_at_end()) file.skip_words(1);
  int masked_planes = 0;
  for (int plane = 0; plane < planes; ++plane)
    masked_planes |= static_cast<int>(mask >> (planes - 1 - plane) & 1) << plane;
  return masked_planes;
}

/// A slope that is not a number counts as 0.
float beam_slope(const GeometryFile& file, float slope) {
  constexpr float largest_slope = 10 * mrad;
  if (!std::isfinite(slope)) return 0;
  if (std::abs(slope) > largest_slope) file.fail("the beam's slope is out of range: over 10 mrad");
  return slope;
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
  velo.masked_planes = read_masked_planes(file);
  file.expect_end();
}

Beamline read_beamline(GeometryFile file) {
  // The oldest form is just x and y. Later ones start with a version, and go on to z and the covariance of the
  // collisions. Version 2 adds the full crossing angles, in µrad.
  constexpr std::size_t unversioned_bytes = 8;
  constexpr std::uint32_t version_with_angles = 2;
  constexpr float half_urad = mrad / 2000;
  constexpr float largest_offset = 100 * mm;

  std::uint32_t version = 0;
  if (file.size() > unversioned_bytes) {
    version = file.read<std::uint32_t>();
    if (version < 1 || version > version_with_angles)
      file.fail("too long or of another kind: version", version, "is unknown");
  }
  const std::vector<float> position = file.read_floats(2, "the beam's position", largest_offset);
  Beamline beam{position[0], position[1]};
  if (version > 0) {
    file.skip_words(4);  // z, and the covariances xx, xy and yy
    const auto [xz, yz, zz] = file.read<std::array<float, 3>>();
    beam.tx = zz > 0 ? beam_slope(file, xz / zz) : 0;
    beam.ty = zz > 0 ? beam_slope(file, yz / zz) : 0;
  }
  if (version == version_with_angles) {
    beam.crossing_tx = beam_slope(file, file.read<float>() * half_urad);
    beam.crossing_ty = beam_slope(file, file.read<float>() * half_urad);
  }
  file.expect_end();
  return beam;
}

}  // namespace winnow
