// Charged particles in a magnetic field, by Runge-Kutta.
#pragma once

#include <functional>

#include "input/vector3d.h"

namespace winnow {

/// Tesla at a point in mm.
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
