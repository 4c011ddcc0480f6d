// What happens to a particle in a wall.
#pragma once

#include "input/generator/particle.h"
#include "input/random.h"
#include "input/simulation/transport/material.h"

namespace winnow {

/// A particle on its way.
struct Flight {
  int index;  // in the crossing's list of particles
  int pid;
  int charge;
  bool is_hadron;
  double mass;
  Vector3d position;
  Vector3d direction;  // a unit vector
  double p;

  double energy() const { return std::sqrt(p * p + mass * mass); }
  /// Its ionisation loss, relative to that of a fast particle of unit charge.
  double ionisation() const {
    constexpr double largest = 25;
    return std::min(charge * charge * (1 + mass * mass / (p * p)), largest);
  }
};

/// Particles below this momentum, in MeV, are dropped.
inline constexpr double min_momentum = 1.5;

/// The width of the core of the scattering angle in one projection, times a fast particle's momentum in MeV.
double scattering_momentum(double radiation_lengths);

/// Scatters and slows the particle, and appends what it makes to `particles`. Returns false if it is gone.
bool cross_wall(const Wall& wall, Flight& flight, SimulatedParticles& particles, Random& random);

}  // namespace winnow
