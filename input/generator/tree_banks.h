#pragma once

#include <vector>

#include "input/generator/particle.h"
#include "input/simulation/outer_links.h"
#include "input/simulation/owned_bank.h"

namespace winnow {

/// Our own truth banks. A particle's key is its place in `crossing.particles`, here and in LHCb's truth banks.
std::vector<OwnedBank> particle_tree_banks(const SimulatedCrossing& crossing, const OuterLinks& links);

}  // namespace winnow
