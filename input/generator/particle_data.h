// What kinds of particle there are. A kind is named by its PDG code, which is negative for an antiparticle.
#pragma once

#include <optional>
#include <string_view>

#include "device/event_model/pdg.h"

namespace winnow {

struct ParticleData {
  int pid;  // positive
  std::string_view name;
  std::string_view antiparticle_name;  // empty if it is its own
  double mass;                         // MeV
  double width;                        // MeV; 0 if too narrow to matter
  double decay_length;                 // cτ in mm; 0 if too short to matter, infinite if stable
};

/// Null for a kind that only other generators make. The functions below serve those too.
const ParticleData* find_particle_data(int pid);
std::optional<int> find_pid(std::string_view name);

/// In MeV. An estimate from the constituents for a nucleus or hadron that is not in the table.
double mass_of(int pid);
/// In units of e.
int charge_of(int pid);
/// cτ in mm. Infinite for what `decay` cannot decay.
double decay_length_of(int pid);
int antiparticle_of(int pid);

bool is_neutrino(int pid);
bool is_nucleus(int pid);
bool is_hadron(int pid);
/// Whether it is a hadron with such a quark, quarkonia included.
bool has_beauty(int pid);
bool has_charm(int pid);

}  // namespace winnow
