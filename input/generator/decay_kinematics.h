// The momenta of daughters in the rest frame of their parent. Each function fills `daughters`, which is as long as
// `masses`. The masses must add up to less than the parent's.
#pragma once

#include <span>

#include "input/generator/four_vector.h"
#include "input/random.h"

namespace winnow {

inline constexpr int max_daughters = 10;

void share_by_phase_space(double parent_mass, std::span<const double> masses, std::span<FourVector> daughters,
                          Random& random);

/// Shares the energy by the V − A matrix element of a free quark. The last two daughters are the charged lepton and the
/// neutrino.
void share_semileptonically(double parent_mass, bool is_charm_decay, std::span<const double> masses,
                            std::span<FourVector> daughters, Random& random);

/// Shares the energy by the Kroll-Wada spectrum. The last two of the three daughters are the leptons.
void share_as_dalitz_decay(double parent_mass, std::span<const double> masses, std::span<FourVector> daughters,
                           Random& random);

}  // namespace winnow
