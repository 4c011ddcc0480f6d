// Carries particles through the field and the material, from the collisions to the front of the ECAL.
#pragma once

#include "input/generator/particle.h"
#include "input/propagation.h"
#include "input/random.h"
#include "input/simulation/leaving_particle.h"
#include "input/simulation/material.h"
#include "input/simulation/passage.h"

namespace winnow {

struct Traces {
  Passages velo;
  Passages ut;
  Passages scifi;
  std::vector<LeavingParticle> leaving;
};

/// Appends the secondaries to `particles`, and carries those too.
Traces transport(Particles& particles, const std::vector<Plane>& planes, const Field& field, Random& random);

}  // namespace winnow
