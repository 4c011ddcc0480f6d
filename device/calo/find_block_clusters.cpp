#include "device/calo/find_block_clusters.h"

#include "device/calo/cluster_sums.h"
#include "device/kernel/kernel.h"
#include "device/primitives/loops.h"

namespace winnow {
namespace {

WINNOW_DEVICE int lowest_bit(int bits) { return count_bits(~bits & (bits - 1)); }

struct BlockClusterFinder : Kernel<FindBlockClusters> {
  WINNOW_DEVICE Outcome run() const {
    const int high_count = team.compact_lanes(
        EcalGeometry::cells,
        [&](Lanes cell) {
          const Ints adc = cell.load(digits.adc);
          return adc >= min_seed_adc && to_float(adc) > ecal_geometry->pedestal;
        },
        high.cell);
    const auto is_seed = [&](int place) { return is_maximum(high.cell[place]); };
    if (!calo_clusters.resize(team.compact(high_count, is_seed, high.kept))) return Outcome::overflow;

    fill(team, EcalGeometry::cells, high.seeds_beside, 0);
    const auto count_cells = [&](int cluster) { return choose_cells(cluster); };
    if (!cluster_cells.resize(team.scan(calo_clusters.size(), count_cells, calo_clusters.first_cell))) {
      return Outcome::overflow;
    }
    team.for_each(calo_clusters.size(), [&](int cluster) { build(cluster); });
    return Outcome::done;
  }

  WINNOW_DEVICE bool is_maximum(int cell) const {
    bool is_highest = true;
    for (const int other : ecal_geometry->neighbours[cell]) {
      is_highest &= digits.adc[cell] + (cell <= other ? 1 : 0) > digits.adc[other];
    }
    return is_highest;
  }

  /// Chooses the neighbours that join a cluster's seed, and returns the number of its cells.
  WINNOW_DEVICE int choose_cells(int cluster) const {
    const int seed = calo_clusters.seed[cluster] = high.cell[high.kept[cluster]];
    int chosen = 0;
    for (int place = 0; place < EcalGeometry::max_neighbours; ++place) {
      const int cell = ecal_geometry->neighbours[seed][place];
      const int joins = (cell != seed) & (digits.adc[cell] >= min_cell_adc);
      atomic_add(high.seeds_beside[cell], joins);
      chosen |= joins << place;
    }
    high.joining[cluster] = chosen;
    return 1 + count_bits(chosen);
  }

  WINNOW_DEVICE Shower shower_at(int seed) const {
    return {digits.energy(*ecal_geometry, seed), ecal_geometry->cell[seed].x, ecal_geometry->cell[seed].y};
  }

  WINNOW_DEVICE float share_of(int seed, int cell) const {
    const EcalGeometry& ecal = *ecal_geometry;
    float claims = 1;
    for (const int other : ecal.neighbours[cell]) {
      const bool is_rival = other != seed && digits.adc[other] >= min_seed_adc && is_maximum(other);
      if (is_rival) claims += rival_claim(shower_at(seed), shower_at(other), ecal.cell[cell], shower_size);
    }
    return 1 / claims;
  }

  WINNOW_DEVICE void build(int cluster) const {
    const int seed = calo_clusters.seed[cluster];
    int part = calo_clusters.first_cell[cluster];
    const auto add = [&](int cell) {
      const float share = high.seeds_beside[cell] > 1 ? share_of(seed, cell) : 1.F;
      cluster_cells.cell[part] = cell;
      cluster_cells.energy[part++] = share * digits.energy(*ecal_geometry, cell);
    };
    add(seed);
    for (int left = high.joining[cluster]; left != 0; left &= left - 1) {
      add(ecal_geometry->neighbours[seed][lowest_bit(left)]);
    }
    measure_cluster(*ecal_geometry, cluster_cells, calo_clusters, cluster);
  }
};

}  // namespace

void FindBlockClusters::launch(const Launch& where) const { launch_kernel<BlockClusterFinder>(*this, where); }

}  // namespace winnow
