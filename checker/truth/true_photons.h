// The photons from the Velo that reach the ECAL's cells unconverted, and the clusters that stand for them.
#pragma once

#include <vector>

#include "device/conditions/ecal_geometry.h"
#include "host/reports/reconstructed_event.h"
#include "host/truth/particle_tree.h"

namespace winnow::checker {

struct TruePhoton {
  const TreeParticle* particle;
  double energy;
  double et;
  // At the depth of a shower.
  double x;
  double y;
  double cell_size;
  /// It has nine tenths of the energy in its own cells.
  bool is_alone;
  /// The one with 70% of what it left in the ECAL, or `none`.
  int cluster;
};

/// Those above `least_et`. Throws if the truth names a cell that does not exist.
std::vector<TruePhoton> true_photons(const ParticleTree& truth, const ReconstructedEvent& event,
                                     const EcalGeometry& ecal, double least_et);

}  // namespace winnow::checker
