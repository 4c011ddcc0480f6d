#pragma once

#include <array>

#include "device/event_model/units.h"

namespace winnow {

struct VeloGeometry {
  static constexpr int modules = 52;
  static constexpr int sensors_per_module = 4;
  static constexpr int sensors = modules * sensors_per_module;
  static constexpr int columns = 768;
  static constexpr int rows = 256;
  static constexpr float row_pitch = 55 * um;

  /// The point (u, v) of a sensor lies at origin + u·along_u + v·along_v.
  struct Sensor {
    std::array<float, 3> origin;
    std::array<float, 3> along_u;
    std::array<float, 3> along_v;
  };

  std::array<float, modules> module_z;
  std::array<float, columns> column_u;      // u of each column's centre
  std::array<float, columns> column_pitch;  // from that centre to the next
  std::array<Sensor, sensors> sensor;
};

struct Beamline {
  float x;
  float y;
};

}  // namespace winnow
