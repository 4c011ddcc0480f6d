// The built-in model of a collision. Each function gives its particles around the origin.
#pragma once

#include "input/generator/particle.h"
#include "input/random.h"

namespace winnow {

/// Any proton-proton collision. About a quarter are elastic, and have no particles.
SimulatedParticles minimum_bias_collision(Random& random);

/// The soft part of a collision that has made something rare, and so is busier than most.
SimulatedParticles underlying_event(Random& random);

/// A proton of the beam on a nucleus of neon at rest.
SimulatedParticles gas_collision(Random& random);

/// A hadron with this quark (4 or 5, negative for the antiquark), as fragmentation makes them.
int draw_heavy_hadron(int quark, Random& random);

}  // namespace winnow
