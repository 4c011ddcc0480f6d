#pragma once

#include <array>

#include "device/backend/scalar_math.h"
#include "device/event_model/gas_cell.h"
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
  /// Bit p is set if one of the modules 2p and 2p + 1, or both, is out of use.
  int masked_planes;
};

/// The line on which collisions happen. `T` is float or Floats.
struct Beamline {
  float x;  // at z = 0, as is y
  float y;
  /// The tilt of the region in which the two beams meet.
  float tx;
  float ty;
  /// Only one beam meets the gas, so half the crossing angle adds to the tilt there.
  float crossing_tx;
  float crossing_ty;

  template <class T>
  WINNOW_HOST_DEVICE T tx_at(T z) const {
    return select(z < gas_boundary_z, T{tx + crossing_tx}, T{tx});
  }
  template <class T>
  WINNOW_HOST_DEVICE T ty_at(T z) const {
    return select(z < gas_boundary_z, T{ty + crossing_ty}, T{ty});
  }
  template <class T>
  WINNOW_HOST_DEVICE T x_at(T z) const {
    return fma(tx_at(z), z, T{x});
  }
  template <class T>
  WINNOW_HOST_DEVICE T y_at(T z) const {
    return fma(ty_at(z), z, T{y});
  }
};

}  // namespace winnow
