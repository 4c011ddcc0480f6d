// The Velo's sensors that were dead in one event. `DecodeVelo` lists them with the hits.
#pragma once

#include "device/conditions/velo_geometry.h"
#include "device/event_model/hits.h"
#include "device/primitives/bits.h"

namespace winnow {

class DeadSensors {
 public:
  static constexpr int per_plane = VeloGeometry::sensors / velo_planes;
  static constexpr int whole_module = (1 << VeloGeometry::sensors_per_module) - 1;

  WINNOW_DEVICE DeadSensors(const VeloHits& hits, const VeloGeometry& geometry)
      : sensors_(hits.dead_sensors), planes_(hits.planes_with_dead_sensors[0]), geometry_(geometry) {}

  WINNOW_DEVICE bool exist() const { return planes_ != 0; }
  WINNOW_DEVICE bool are_in(int plane) const { return (planes_ >> plane & 1) != 0; }

  /// One bit for each dead sensor of the plane's module on one side, which is 0 or 1.
  WINNOW_DEVICE int of_module(int plane, int side) const {
    return sensors_[plane] >> side * VeloGeometry::sensors_per_module & whole_module;
  }

  /// The first plane above this one whose module on that side has no dead sensor. It may lie beyond the last.
  WINNOW_DEVICE int next_sound_plane(int plane, int side) const {
    ++plane;
    while (plane < velo_planes && of_module(plane, side) != 0) ++plane;
    return plane;
  }

  /// Whether a line, with members x, y, z, tx and ty, crosses a dead sensor of the plane.
  template <class Line>
  WINNOW_DEVICE Mask are_crossed(int plane, const Line& line) const {
    // Covers the error of the line.
    constexpr float margin = 0.5F * mm;
    constexpr float half_height = VeloGeometry::rows * VeloGeometry::row_pitch / 2;
    Mask is_crossed = false;
    if (!are_in(plane)) return is_crossed;
    const float half_width = geometry_.column_u[VeloGeometry::columns - 1] / 2;
    WINNOW_NO_UNROLL
    for (int place = 0; place < per_plane; ++place) {
      if ((sensors_[plane] >> place & 1) == 0) continue;
      const VeloGeometry::Sensor& sensor = geometry_.sensor[plane * per_plane + place];
      const Floats dx = fma(line.tx, sensor.origin[2] - line.z, line.x) - sensor.origin[0];
      const Floats dy = fma(line.ty, sensor.origin[2] - line.z, line.y) - sensor.origin[1];
      const Floats u = fma(dx, sensor.along_u[0], dy * sensor.along_u[1]);
      const Floats v = fma(dx, sensor.along_v[0], dy * sensor.along_v[1]);
      is_crossed =
          is_crossed || (abs(u - half_width) < half_width + margin && abs(v - half_height) < half_height + margin);
    }
    return is_crossed;
  }

 private:
  Column<int> sensors_;
  int planes_;
  const VeloGeometry& geometry_;
};

}  // namespace winnow
