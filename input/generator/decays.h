// Decays. What is short-lived (cτ under 1 mm) decays as soon as it is made, after a straight flight. The rest is left
// to the transport, which knows the field and the material.
#pragma once

#include "input/generator/particle.h"
#include "input/random.h"

namespace winnow {

bool is_short_lived(int pid);

/// Where a particle of this mass decays, if it flies straight.
Vector3d draw_decay_point(const SimulatedParticle& particle, double mass, Random& random);

/// Appends `particle` to the list, followed by its descendants if it is short-lived.
void add_particle(SimulatedParticles& particles, const SimulatedParticle& particle, Random& random);

/// Decays `particles[index]`, which has reached `point` with `momentum`, and adds its daughters, neutrinos too. They do
/// not carry the signal flag. Its `decay_length_of` must be finite.
void decay(SimulatedParticles& particles, int index, Vector3d point, Vector3d momentum, double mass, Random& random);

}  // namespace winnow
