// The decay channels in a form to draw from, and the masses of resonances.
#pragma once

#include <string_view>
#include <vector>

#include "input/generator/weighted_choice.h"
#include "input/random.h"

namespace winnow {

/// How a decay shares out its energy.
enum class Dynamics {
  phase_space,
  /// V − A. The last two daughters are the charged lepton and the neutrino.
  semileptonic,
  /// The last two daughters are a pair of leptons from a virtual photon.
  dalitz,
};

struct DecayChannel {
  std::vector<int> daughters;
  Dynamics dynamics;
  double lightest_parent;  // MeV; the sum of the lowest masses that the daughters can have
};

/// Throws std::logic_error for a name that no particle has.
int pid_named(std::string_view name);

/// The decay channels of the particle, not the antiparticle, whichever sign `pid` has. Throws if it is stable.
const WeightedChoice<DecayChannel>& channels_of(int pid);

/// The lowest mass that `draw_mass` gives, in MeV. The particle must be in the table.
double lowest_mass_of(int pid);

/// Draws a mass in MeV, from a Breit-Wigner shape if the particle has a width. Some channel is always open at that
/// mass.
double draw_mass(int pid, Random& random);

}  // namespace winnow
