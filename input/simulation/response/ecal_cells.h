#pragma once

#include <vector>

#include "device/conditions/ecal_geometry.h"
#include "input/random.h"
#include "input/simulation/encoders/outer_links.h"
#include "input/vector3d.h"

namespace winnow {

/// The energy in the ECAL's cells during one crossing.
class EcalCells {
 public:
  /// Energy around an axis. Along x and y it falls as (1 + (distance / width)²)^−3/2, the projection of a shower.
  struct Blob {
    Vector3d centre;
    double energy;  // MeV
    double width_x;
    double width_y;
  };

  EcalCells(const EcalGeometry& geometry, std::vector<EcalLink>& links);

  /// Deposits energy, in MeV, in the cell at `point`. What misses the cells is lost.
  void deposit(const Vector3d& point, double energy);
  void deposit(const Blob& blob);

  /// Links what was deposited since the last call to this particle. A negative index makes no link.
  void credit(int particle);

  /// The ADC value of each cell, with noise. All deposits must have been credited.
  std::vector<int> digitise(Random& random) const;

 private:
  void add(int cell, double energy);

  const EcalGeometry& geometry_;
  std::vector<EcalLink>& links_;
  std::vector<float> energy_;
  std::vector<float> uncredited_;
  std::vector<int> touched_;  // the cells with uncredited energy
};

}  // namespace winnow
