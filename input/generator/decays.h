// Decays. What is short-lived (cτ under 1 mm) decays as soon as it is made, after a straight flight. The rest is left
// to the transport, which knows the field and the material.
#pragma once

#include <vector>

#include "input/generator/particle.h"
#include "input/random.h"

namespace winnow {

/// Appends `particle` to the list, followed by its descendants if it is short-lived.
void add_particle(std::vector<SimulatedParticle>& particles, const SimulatedParticle& particle, Random& random);

/// Decays `particles[index]`, which has reached `point` with `momentum`, and adds its daughters, neutrinos too. They do
/// not carry the signal flag. Its `decay_length_of` must be finite.
void decay(std::vector<SimulatedParticle>& particles, int index, Vector3d point, Vector3d momentum, Random& random);

}  // namespace winnow
