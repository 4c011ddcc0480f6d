// The decays that a sample can be generated for.
#pragma once

#include <span>
#include <string_view>

#include "input/generator/particle.h"
#include "input/random.h"

namespace winnow {

enum class Production { beauty, charm, strange, z_boson };

struct Signal {
  std::string_view name;
  Production production;
  /// Such as "B+ J/psi K+; J/psi mu+ mu-": each step is a parent and its daughters, which share its energy by phase
  /// space. Half the events have the conjugate decay.
  std::string_view steps;
};

std::span<const Signal> signals();

/// The decay, and the other hadron of a quark pair, around the origin. As in LHCb's samples, all the final particles
/// point into the detector. A strange hadron decays before the UT.
Particles generate_signal(const Signal& signal, Random& random);

}  // namespace winnow
