#include "input/generator/decays.h"

#include <array>
#include <numeric>

#include "device/event_model/units.h"
#include "input/generator/decay_kinematics.h"
#include "input/generator/decay_table.h"
#include "input/generator/particle_data.h"

namespace winnow {
namespace {

constexpr double longest_prompt_decay_length = 1 * mm;

struct Decay {
  const DecayChannel* channel;
  std::array<double, max_daughters> masses;
};

/// A channel that is open, and masses for its daughters that leave some energy.
Decay draw_decay(int pid, double mass, Random& random) {
  constexpr int tries_per_channel = 20;
  while (true) {
    Decay decay{&channels_of(pid).draw(random)};
    for (int attempt = 0; attempt < tries_per_channel && decay.channel->lightest_parent <= mass; ++attempt) {
      std::ranges::transform(decay.channel->daughters, decay.masses.begin(),
                             [&](int daughter) { return draw_mass(daughter, random); });
      if (std::accumulate(decay.masses.begin(), decay.masses.end(), 0.) <= mass) return decay;
    }
  }
}

void add_with_mass(SimulatedParticles& particles, const SimulatedParticle& particle, double mass, Random& random);

void decay_with_mass(SimulatedParticles& particles, int index, Vector3d point, const FourVector& parent, double mass,
                     Random& random) {
  particles[index].has_decayed = true;
  const int pid = particles[index].pid;
  const auto [channel, all_masses] = draw_decay(pid, mass, random);
  const auto masses = std::span{all_masses}.first(channel->daughters.size());
  std::array<FourVector, max_daughters> storage{};
  const auto daughters = std::span{storage}.first(masses.size());
  if (channel->dynamics == Dynamics::semileptonic) {
    share_semileptonically(mass, !has_beauty(pid) && is_hadron(pid), masses, daughters, random);
  } else if (channel->dynamics == Dynamics::dalitz) {
    share_as_dalitz_decay(mass, masses, daughters, random);
  } else {
    share_by_phase_space(mass, masses, daughters, random);
  }

  for (std::size_t i = 0; i < masses.size(); ++i) {
    const int daughter = pid > 0 ? channel->daughters[i] : antiparticle_of(channel->daughters[i]);
    const Vector3d momentum = daughters[i].boosted(parent, mass).p;
    add_with_mass(particles, {daughter, point, momentum, index, particles[index].collision}, masses[i], random);
  }
}

void add_with_mass(SimulatedParticles& particles, const SimulatedParticle& particle, double mass, Random& random) {
  particles.push_back(particle);
  if (!is_short_lived(particle.pid)) return;
  const Vector3d point = draw_decay_point(particle, mass, random);
  const int index = static_cast<int>(particles.size()) - 1;
  decay_with_mass(particles, index, point, FourVector::on_shell(particle.momentum, mass), mass, random);
}

}  // namespace

bool is_short_lived(int pid) { return decay_length_of(pid) < longest_prompt_decay_length; }

Vector3d draw_decay_point(const SimulatedParticle& particle, double mass, Random& random) {
  const double length = decay_length_of(particle.pid);
  return length == 0 ? particle.origin : particle.origin + random.exponential(length) / mass * particle.momentum;
}

void add_particle(SimulatedParticles& particles, const SimulatedParticle& particle, Random& random) {
  add_with_mass(particles, particle, draw_mass(particle.pid, random), random);
}

void decay(SimulatedParticles& particles, int index, Vector3d point, Vector3d momentum, double mass, Random& random) {
  decay_with_mass(particles, index, point, FourVector::on_shell(momentum, mass), mass, random);
}

}  // namespace winnow
