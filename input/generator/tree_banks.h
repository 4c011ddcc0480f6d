#pragma once

#include <span>
#include <vector>

#include "host/particle_tree.h"
#include "input/generator/particle.h"
#include "input/simulation/owned_bank.h"

namespace winnow {

/// Our own truth banks. A particle's key is its place in `crossing.particles`, here and in LHCb's truth banks.
std::vector<OwnedBank> particle_tree_banks(const SimulatedCrossing& crossing, std::span<const EcalLink> ecal_links,
                                           std::span<const MuonLink> muon_links);

}  // namespace winnow
