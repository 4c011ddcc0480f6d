#pragma once

#include <array>

#include "device/conditions/scifi_geometry.h"
#include "host/banks/owned_bank.h"
#include "input/random.h"
#include "input/simulation/response/strips.h"
#include "input/simulation/transport/passage.h"

namespace winnow {

/// Turns particles' passages through the SciFi into raw banks. Threads may share one.
class ScifiResponse {
 public:
  /// `scifi` and `faults` must outlive the response.
  ScifiResponse(const ScifiGeometry& scifi, const ChannelFaults& faults);

  /// Appends a bank for each board. The links are to the merged clusters. `luminosity` is 1 for the nominal one, and
  /// scales the spill-over.
  HitLinks read_out(const Passages& passages, double luminosity, Random& random, std::vector<OwnedBank>& banks) const;

 private:
  struct PlacedMat {
    double lowest_x0;
    int mat;
  };

  void add_passage(const Passage& passage, Random& random, Deposits& deposits) const;
  Vector3d point_on(int mat, const Passage& passage) const;
  double cell_shift(int mat, double u) const;
  void add_light(const Passage& passage, int mat, const Vector3d& point, Random& random, Deposits& deposits) const;
  void add_background(double luminosity, Random& random, Deposits& deposits) const;

  const ScifiGeometry& scifi_;
  const ChannelFaults& faults_;
  std::array<std::vector<PlacedMat>, scifi_zones> mats_of_zone_;  // by rising x0
};

}  // namespace winnow
