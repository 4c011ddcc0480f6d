// Carries particles through the field and the material, from the collisions to the front of the ECAL.
#pragma once

#include "input/field/propagation.h"
#include "input/generator/particle.h"
#include "input/random.h"
#include "input/simulation/transport/leaving_particle.h"
#include "input/simulation/transport/material.h"
#include "input/simulation/transport/passage.h"

namespace winnow {

struct Traces {
  Passages velo;
  Passages ut;
  Passages scifi;
  std::vector<LeavingParticle> leaving;
};

/// Appends the secondaries to `particles`, and carries those too.
Traces transport(SimulatedParticles& particles, const std::vector<Plane>& planes, const Field& field, Random& random);

}  // namespace winnow
