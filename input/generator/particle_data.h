// What kinds of particle there are. A kind is named by its PDG code, which is negative for an antiparticle.
#pragma once

#include <optional>
#include <string_view>

#include "device/event_model/pdg.h"

namespace winnow {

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
/// The same, or else the Particle Data Group's entry, for a particle whose decays the simulation does not know.
std::optional<ParticleData> any_particle_data(int pid);
/// By the short names of the table of decays, such as "K*0~".
std::optional<int> find_pid(std::string_view name);
/// The code of one of the few particles that a user has made up.
int own_pid(int number, int charge);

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
/// 5 or 4 for a hadron with a b or a c quark, negative for the antiquark, and 0 for any other and for quarkonia.
int open_heavy_quark(int pid);

}  // namespace winnow
