// Particles by their PDG code, which is negative for an antiparticle.
#pragma once

#include <cstdint>
#include <optional>

#include "device/event_model/pdg_table.h"

namespace winnow::pdg {

inline constexpr int electron = 11;  // the negative one, as for the muon
inline constexpr int muon = 13;
inline constexpr int tau = 15;
inline constexpr int photon = 22;
inline constexpr int pi_zero = 111;
inline constexpr int k_long = 130;
inline constexpr int pion = 211;  // the positive one, as for the kaon
inline constexpr int k_short = 310;
inline constexpr int kaon = 321;
inline constexpr int neutron = 2112;
inline constexpr int proton = 2212;
inline constexpr int lambda = 3122;

/// The entry of a particle or of its antiparticle, or null.
constexpr const Particle* find(int pid) {
  for (const Particle& particle : all_particles) {
    if (particle.pid == pid || -particle.pid == pid) return &particle;
  }
  return nullptr;
}

/// For constants: a code that the table lacks fails to compile.
constexpr Particle particle_with(int pid) { return *find(pid); }

/// Empty for a code that the table lacks.
constexpr std::string_view name_of(int pid) {
  const Particle* const particle = find(pid);
  return particle == nullptr ? "" : pid > 0 ? particle->name : particle->antiparticle_name;
}

constexpr std::optional<int> pid_of_name(std::string_view name) {
  for (const Particle& particle : all_particles) {
    if (name == particle.name) return particle.pid;
    if (name == particle.antiparticle_name && !name.empty()) return -particle.pid;
  }
  return std::nullopt;
}

/// The mass in MeV that the trigger gives a track. It is rounded to a keV, as in the lines, so that the last digits of
/// a new measurement change no decision.
constexpr float track_mass(int pid) {
  constexpr double kev_per_mev = 1e3;
  const double kev = particle_with(pid).mass * kev_per_mev;
  const auto whole_kev = static_cast<std::int64_t>(2 * kev + 1) / 2;  // std::round is not constexpr
  return static_cast<float>(static_cast<double>(whole_kev) / kev_per_mev);
}

}  // namespace winnow::pdg
