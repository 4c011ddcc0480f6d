#pragma once

#include "input/vector3d.h"

namespace winnow {

/// A particle, charged or neutral, that has left the trackers behind. From here on it flies straight.
struct LeavingParticle {
  int index;  // in the crossing's list of particles; negative if it is not listed
  int pid;
  Vector3d position;  // mm, anywhere in front of the ECAL
  Vector3d momentum;  // MeV, at that position

  /// Where its straight line meets the plane at `z`.
  Vector3d point_at(double z) const { return position + (z - position.z) / momentum.z * momentum; }
  double p() const { return momentum.length(); }
};

}  // namespace winnow
