// What kinds of particle there are. A kind is named by its PDG code, which is negative for an antiparticle.
#pragma once

#include <optional>
#include <string_view>

namespace winnow {

namespace pdg {
inline constexpr int electron = 11;  // e⁻; the muon's code is that of μ⁻
inline constexpr int muon = 13;
inline constexpr int photon = 22;
inline constexpr int pi_zero = 111;
inline constexpr int k_long = 130;
inline constexpr int pion = 211;  // π⁺; the kaon's code is that of K⁺
inline constexpr int k_short = 310;
inline constexpr int kaon = 321;
inline constexpr int neutron = 2112;
inline constexpr int proton = 2212;
inline constexpr int lambda = 3122;
}  // namespace pdg

struct ParticleData {
  int pid;  // the PDG code, always positive
  std::string_view name;
  std::string_view antiparticle_name;  // empty if it is its own antiparticle
  double mass;                         // MeV
  double width;                        // MeV; 0 if too narrow to matter
  double decay_length;                 // cτ in mm; 0 if too short to matter, infinite if stable
};

/// A particle's entry in the table, or null for one that only other generators make. The functions below serve those
/// too.
const ParticleData* find_particle_data(int pid);
std::optional<int> find_pid(std::string_view name);

/// The mass in MeV. For a nucleus or hadron that is not in the table, it is estimated from the constituents.
double mass_of(int pid);
/// The charge in units of e.
int charge_of(int pid);
/// cτ in mm. Infinite for what `decay` cannot decay.
double decay_length_of(int pid);
int antiparticle_of(int pid);

bool is_neutrino(int pid);
bool is_nucleus(int pid);
bool is_hadron(int pid);
/// Whether it is a hadron with a b quark, or for `has_charm` a c quark. Quarkonia count.
bool has_beauty(int pid);
bool has_charm(int pid);

}  // namespace winnow
