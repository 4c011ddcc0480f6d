// What both clusterings do with a cluster's cells.
#pragma once

#include "device/event_model/calo.h"
#include "device/primitives/math.h"

namespace winnow {

/// A shower, as it is known before any cell is shared.
struct Shower {
  float energy;
  float x;
  float y;

  WINNOW_DEVICE float distance_to(const EcalGeometry::Cell& cell) const {
    return sqrt(square(cell.x - x) + square(cell.y - y));
  }
};

/// The claim of `rival` on a cell, where that of `own` is 1. A claim is the energy, damped with the distance.
WINNOW_DEVICE inline float rival_claim(const Shower& own, const Shower& rival, const EcalGeometry::Cell& cell,
                                       float shower_size) {
  constexpr float max_exponent = 30;  // keeps the product finite
  const float lead = (own.distance_to(cell) - rival.distance_to(cell)) / shower_size;
  return rival.energy / own.energy * exp(clamp(lead, -max_exponent, max_exponent));
}

/// The moments of a cluster's cells about its seed. Add cells in an order that only the data set, so that sums repeat.
class ClusterSums {
 public:
  WINNOW_DEVICE ClusterSums(const EcalGeometry& ecal, int seed) : ecal_(ecal), seed_(seed) {}

  WINNOW_DEVICE void add(int cell, float energy) {
    // Kahan's sum, since a cluster may have thousands of cells.
    const float corrected = energy - lost_;
    const float sum = energy_ + corrected;
    lost_ = (sum - energy_) - corrected;
    energy_ = sum;

    const float dx = ecal_.cell[cell].x - ecal_.cell[seed_].x;
    const float dy = ecal_.cell[cell].y - ecal_.cell[seed_].y;
    x_ += energy * dx;
    y_ += energy * dy;
    xx_ += energy * dx * dx;
    xy_ += energy * dx * dy;
    yy_ += energy * dy * dy;
    in_seed_ += cell == seed_ ? energy : 0.F;
  }

  WINNOW_DEVICE Shower shower() const {
    return {energy_, ecal_.cell[seed_].x + x_ / energy_, ecal_.cell[seed_].y + y_ / energy_};
  }

  WINNOW_DEVICE void store(CaloClusters& clusters, int row) const {
    const Shower mean = shower();
    clusters.energy[row] = energy_ + ecal_.seed_offset[seed_];
    clusters.x[row] = mean.x;
    clusters.y[row] = mean.y;
    clusters.var_x[row] = xx_ / energy_ - square(x_ / energy_);
    clusters.cov_xy[row] = xy_ / energy_ - (x_ / energy_) * (y_ / energy_);
    clusters.var_y[row] = yy_ / energy_ - square(y_ / energy_);
    clusters.seed_share[row] = in_seed_ / energy_;
  }

 private:
  const EcalGeometry& ecal_;
  int seed_;
  float energy_ = 0;
  float lost_ = 0;
  float in_seed_ = 0;
  float x_ = 0;
  float y_ = 0;
  float xx_ = 0;
  float xy_ = 0;
  float yy_ = 0;
};

/// Fills in a cluster from its seed and its cells.
WINNOW_DEVICE inline void measure_cluster(const EcalGeometry& ecal, const ClusterCells& cells, CaloClusters& clusters,
                                          int row) {
  ClusterSums sums(ecal, clusters.seed[row]);
  for (int part = clusters.first_cell[row]; part < clusters.first_cell[row + 1]; ++part) {
    sums.add(cells.cell[part], cells.energy[part]);
  }
  sums.store(clusters, row);
}

}  // namespace winnow
