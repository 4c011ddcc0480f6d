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
  // Its position in the ECAL at the depth of a shower, in mm.
  double x;
  double y;
  double cell_size;
  /// Whether it gave at least 90% of the energy in the cells that it reached.
  bool is_alone;
  /// The cluster that holds 70% of what it left in the ECAL, or `none`.
  int cluster;
};

/// The true photons with an ET above `min_et`, in MeV. Throws if the truth names a cell that does not exist.
std::vector<TruePhoton> true_photons(const ParticleTree& truth, const ReconstructedEvent& event,
                                     const EcalGeometry& ecal, double min_et);

}  // namespace winnow::checker
