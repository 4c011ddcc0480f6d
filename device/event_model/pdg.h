// Particles by their PDG code, which is negative for an antiparticle.
#pragma once

#include <cstdint>

#include "device/event_model/pdg_table.h"

namespace winnow::pdg {

inline constexpr int electron = 11;  // the negative one, as for the muon
inline constexpr int muon = 13;
inline constexpr int photon = 22;
inline constexpr int pi_zero = 111;
inline constexpr int k_long = 130;
inline constexpr int pion = 211;  // the positive one, as for the kaon
inline constexpr int k_short = 310;
inline constexpr int kaon = 321;
inline constexpr int neutron = 2112;
inline constexpr int proton = 2212;
inline constexpr int lambda = 3122;

/// For constants: a code that the table lacks fails to compile.
constexpr Particle particle_with(int pid) {
  std::size_t row = 0;
  while (all_particles.at(row).pid != pid) ++row;
  return all_particles.at(row);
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
