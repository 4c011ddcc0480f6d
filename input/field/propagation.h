// Charged particles in a magnetic field, by Runge-Kutta.
#pragma once

#include <functional>

#include "input/vector3d.h"

namespace winnow {

/// The momentum of a unit charge on a circle of 1 mm in a field of 1 T.
inline constexpr double mev_per_tesla_mm = 0.299792458;

/// A magnetic field: gives tesla at a point in mm.
using Field = std::function<Vector3d(const Vector3d&)>;

struct TrackState {
  double x;
  double y;
  double z;
  double tx;
  double ty;
  double qop;  // 1/MeV
};

/// The state at `z`, forwards or backwards, without material. The track must not turn back in z.
TrackState propagate(const Field& field, TrackState state, double z);

}  // namespace winnow
