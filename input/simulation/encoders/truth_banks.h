// The truth of a simulated crossing. A particle's key is its place in the crossing's list.
#pragma once

#include "host/banks/owned_bank.h"
#include "input/generator/particle.h"
#include "input/simulation/encoders/outer_links.h"
#include "input/simulation/transport/passage.h"

namespace winnow {

struct TrackerLinks {
  HitLinks velo;
  HitLinks ut;
  HitLinks scifi;
};

/// Appends LHCb's truth banks: the collisions, and the particles with hits in the trackers.
void append_lhcb_truth(const SimulatedCrossing& crossing, TrackerLinks links, std::vector<OwnedBank>& banks);

/// Appends our own truth banks: the signal, what left a trace in the ECAL or the muon stations, and their ancestors.
void append_particle_tree(const SimulatedParticles& particles, const OuterLinks& links, std::vector<OwnedBank>& banks);

}  // namespace winnow
