// The particles whose masses the checker needs.
#pragma once

#include <array>

#include "device/event_model/pdg.h"

namespace winnow::checker {

using Kind = pdg::Particle;

namespace kind {
inline constexpr Kind photon = pdg::particle_with(pdg::photon);
inline constexpr Kind electron = pdg::particle_with(pdg::electron);
inline constexpr Kind pi0 = pdg::particle_with(pdg::pi_zero);
inline constexpr Kind muon = pdg::particle_with(pdg::muon);
inline constexpr Kind pion = pdg::particle_with(pdg::pion);
inline constexpr Kind kaon = pdg::particle_with(pdg::kaon);
inline constexpr Kind proton = pdg::particle_with(pdg::proton);
inline constexpr Kind k_short = pdg::particle_with(pdg::k_short);
inline constexpr Kind lambda = pdg::particle_with(pdg::lambda);
inline constexpr Kind d0 = pdg::particle_with(421);
inline constexpr Kind ds = pdg::particle_with(431);
inline constexpr Kind jpsi = pdg::particle_with(443);
inline constexpr Kind b0 = pdg::particle_with(511);
inline constexpr Kind b_plus = pdg::particle_with(521);
inline constexpr Kind bs = pdg::particle_with(531);
}  // namespace kind

}  // namespace winnow::checker
