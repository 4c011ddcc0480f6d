// The particles of a simulated crossing. The generator starts the list, and the transport adds to it.
#pragma once

#include <vector>

#include "input/vector3d.h"

namespace winnow {

struct SimulatedParticle {
  static constexpr int no_mother = -1;

  int pid;                 // PDG code
  Vector3d origin;         // mm
  Vector3d momentum;       // MeV, at the origin
  int mother = no_mother;  // the mother's index in the list, which is lower than this particle's
  int collision = 0;
  /// Part of the decay that the sample was generated for, its head included.
  bool is_signal = false;
  /// Whether its daughters are in the list already, so that it is not carried through the detector.
  bool has_decayed = false;
};

using SimulatedParticles = std::vector<SimulatedParticle>;

/// A particle from another generator's file, with what it takes to boost it.
struct RecordedParticle : SimulatedParticle {
  double energy;  // MeV
  double time;    // c·t at its origin, in mm
};

using RecordedParticles = std::vector<RecordedParticle>;

struct SimulatedCrossing {
  std::vector<Vector3d> collisions;
  SimulatedParticles particles;
};

}  // namespace winnow
