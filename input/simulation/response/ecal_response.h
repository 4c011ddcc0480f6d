#pragma once

#include <vector>

#include "input/simulation/response/ecal_cells.h"
#include "input/simulation/transport/leaving_particle.h"

namespace winnow {

/// What the ECAL sees of one crossing. Depths are those of absorbers.h, and energies are in MeV.
class EcalResponse {
 public:
  EcalResponse(const EcalGeometry& geometry, Random& random, std::vector<EcalLink>& links)
      : geometry_(geometry), random_(random), cells_(geometry, links) {}

  /// Adds the ionisation of a charged particle, up to `depth` or until its kinetic energy is spent. Returns the energy
  /// lost.
  double add_track(const LeavingParticle& particle, double kinetic_energy, double depth);
  /// Adds the shower of an electron or a photon.
  void add_electromagnetic_shower(const LeavingParticle& particle);
  /// Adds the shower of a hadron that interacts at `depth` and sets `energy` free.
  void add_hadronic_shower(const LeavingParticle& hadron, double energy, double depth);

  /// Links what was added since the last call to this particle.
  void credit(int particle) { cells_.credit(particle); }

  /// The ADC value of each cell.
  std::vector<int> finish() { return cells_.digitise(random_); }

 private:
  Vector3d point_at(const LeavingParticle& particle, double share_of_thickness) const;
  double sampled(double energy);

  const EcalGeometry& geometry_;
  Random& random_;
  EcalCells cells_;
};

}  // namespace winnow
