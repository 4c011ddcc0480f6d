// The parts of the built-in detector. Each adds its dumps to `files`. Lengths are in mm.
//
// Simulated files hold checksums of these dumps, so their bytes must be the same on every machine and in every
// release. That is why nothing here calls a library function that may round either way, such as `sin`.
#pragma once

#include <cmath>

#include "host/geometry/geometry_files.h"
#include "input/detector/readout.h"

namespace winnow {

void add_velo(GeometryFiles& files);
void add_ut(GeometryFiles& files, Readout readout);
void add_scifi(GeometryFiles& files, Readout readout);
void add_ecal(GeometryFiles& files, Readout readout);
void add_muon_stations(GeometryFiles& files, Readout readout);

/// The beam slopes against the floor, so whatever stands upright behind the magnet has this dz/dy.
inline constexpr double upright_slope = 3.601e-3;

struct Angle {
  explicit Angle(double tangent) : tan(tangent), cos(1 / std::sqrt(1 + tangent * tangent)), sin(tangent * cos) {}

  double tan;
  double cos;
  double sin;
};

/// The angle of a layer's strips or fibres to the y axis. Layers come in fours, at 0°, +5°, −5° and 0°.
inline Angle stereo_angle(int layer) {
  constexpr double tan_5_degrees = 0.0874886635;
  return Angle(layer % 4 == 1 ? tan_5_degrees : layer % 4 == 2 ? -tan_5_degrees : 0);
}

}  // namespace winnow
