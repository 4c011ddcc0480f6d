// The connected sets of growers are found by hooking trees together and flattening them, which takes a number of rounds
// that grows with the logarithm of a set's size, whatever its shape.
#include "device/calo/grow_clusters.h"

#include "device/calo/significance.h"
#include "device/kernel/kernel.h"
#include "device/primitives/claim.h"
#include "device/primitives/loops.h"

namespace winnow {
namespace {

constexpr int no_cluster = GrownClusters::no_cluster;

struct ClusterGrower : Kernel<GrowClusters> {
  WINNOW_DEVICE Outcome run() const {
    const auto is_grower = [&](Lanes cell) {
      const Floats significance = significance_of(*ecal_geometry, *ecal_noise, digits, cell);
      cell.store(growers.significance, significance);
      cell.store(growers.row, Ints{none});
      cell.store(grown_clusters.cluster_of_cell, Ints{no_cluster});
      return significance > min(grow_threshold, seed_threshold);
    };
    if (!growers.resize(team.compact_lanes(EcalGeometry::cells, is_grower, growers.cell))) return Outcome::overflow;
    team.for_each(growers.size(), [&](int grower) {
      growers.row[growers.cell[grower]] = growers.root[grower] = growers.next_root[grower] = grower;
      growers.best[grower] = no_claim;
    });
    while (hook_trees()) flatten_trees();
    if (!rank_clusters()) return Outcome::overflow;
    team.for_each(growers.size(), [&](int grower) { mark_cells(grower); });
    return Outcome::done;
  }

  /// Offers each root the lowest root that its tree touches. Returns whether any was lower.
  WINNOW_DEVICE bool hook_trees() const {
    return any_of(team, growers.size(), [&](int grower) {
      const int own = growers.root[grower];
      int lowest = own;
      for (const int cell : ecal_geometry->neighbours[growers.cell[grower]]) {
        const int other = growers.row[cell];
        lowest = min(lowest, growers.root[other != none ? other : grower]);
      }
      atomic_min(growers.next_root[own], lowest);
      return lowest < own;
    });
  }

  /// Leaves each grower's root in both `root` and `next_root`. Each round halves the way there.
  WINNOW_DEVICE void flatten_trees() const {
    const auto jump = [&](const Column<int>& from, Column<int>& to) {
      return any_of(team, growers.size(),
                    [&](int grower) { return (to[grower] = from[from[grower]]) != from[grower]; });
    };
    while (jump(growers.next_root, growers.root) && jump(growers.root, growers.next_root)) {
    }
  }

  /// Makes a cluster of each tree whose highest cell is a seed.
  WINNOW_DEVICE bool rank_clusters() const {
    constexpr int last_cell = EcalGeometry::cells - 1;
    team.for_each(growers.size(), [&](int grower) {
      const int cell = growers.cell[grower];
      claim(growers.best[growers.root[grower]], -growers.significance[cell], last_cell - cell);
      growers.cluster[grower] = no_cluster;
    });
    const auto highest_of = [&](int root) { return last_cell - winner(growers.best[root]); };
    const auto has_seed = [&](int grower) {
      return growers.root[grower] == grower && growers.significance[highest_of(grower)] > seed_threshold;
    };
    Column<int>& roots = growers.next_root;
    if (!grown_clusters.resize(team.compact(growers.size(), has_seed, roots))) return false;

    team.for_each(grown_clusters.size(), [&](int tree) {
      growers.seed[tree] = highest_of(roots[tree]);
      growers.seed_significance[tree] = growers.significance[growers.seed[tree]];
    });
    team.for_each_lanes(grown_clusters.size(), [&](Lanes tree) {
      const Ints seed = tree.load(growers.seed);
      const Floats significance = tree.load(growers.seed_significance);
      Ints rank = 0;
      for (int other = 0; other < grown_clusters.size(); ++other) {
        const Mask is_ahead =
            is_higher(Floats{growers.seed_significance[other]}, Ints{growers.seed[other]}, significance, seed);
        rank += select(is_ahead, Ints{1}, Ints{0});
      }
      const auto place = [&](int root, int cell, int cluster) {
        growers.cluster[root] = cluster;
        grown_clusters.seed[cluster] = cell;
      };
      for_lanes_in(tree.active(), place, tree.load(roots), seed, rank);
    });
    return true;
  }

  /// Gives a grower and its neighbours to its cluster. A cell that several clusters touch goes to the one that ranks
  /// first.
  WINNOW_DEVICE void mark_cells(int grower) const {
    const int cluster = growers.cluster[growers.root[grower]];
    if (cluster == no_cluster) return;
    Column<int>& cluster_of_cell = grown_clusters.cluster_of_cell;
    atomic_min(cluster_of_cell[growers.cell[grower]], cluster);
    for (const int cell : ecal_geometry->neighbours[growers.cell[grower]]) {
      atomic_min(cluster_of_cell[cell], growers.significance[cell] > terminal_threshold ? cluster : no_cluster);
    }
  }
};

}  // namespace

void GrowClusters::launch(const Launch& where) const { launch_kernel<ClusterGrower>(*this, where); }

}  // namespace winnow
