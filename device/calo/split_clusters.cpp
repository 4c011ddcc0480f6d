// Waves spread from all maxima at once, one cell a round. A cell belongs to the maxima that reach it first, and of more
// than two to those with the lowest cells.
#include "device/calo/split_clusters.h"

#include "device/calo/cluster_sums.h"
#include "device/calo/significance.h"
#include "device/kernel/kernel.h"
#include "device/primitives/loops.h"

namespace winnow {
namespace {

/// The two lowest maxima of all that were offered.
struct Owners {
  static constexpr int bits = 15;
  static constexpr int nobody = (1 << bits) - 1;

  int first = nobody;
  int second = nobody;

  WINNOW_DEVICE static Owners unpacked(int word) { return {word >> bits, word & nobody}; }
  WINNOW_DEVICE int packed() const { return first << bits | second; }
  WINNOW_DEVICE bool is_shared() const { return second != nobody; }

  WINNOW_DEVICE void offer(Owners others) {
    const int loser = others.first == first ? nobody : max(first, others.first);
    second = min(min(second, others.second), loser);
    first = min(first, others.first);
  }
};

struct ClusterSplitter : Kernel<SplitClusters> {
  WINNOW_DEVICE Outcome run() const {
    const auto is_member = [&](Lanes cell) {
      cell.store(members.owners, Ints{Owners{}.packed()});
      return cell.load(grown.cluster_of_cell) != GrownClusters::no_cluster;
    };
    const int count = team.compact_lanes(EcalGeometry::cells, is_member, members.cell);
    if (!find_maxima(count)) return Outcome::overflow;
    spread_waves(count);
    if (!list_cells(count)) return Outcome::overflow;
    team.for_each(calo_clusters.size(), [&](int cluster) { measure_core(cluster); });
    team.for_each(calo_clusters.size(), [&](int cluster) {
      share_cells(cluster);
      measure_cluster(*ecal_geometry, cluster_cells, calo_clusters, cluster);
    });
    return Outcome::done;
  }

  WINNOW_DEVICE Owners owners_of(int cell) const { return Owners::unpacked(members.owners[cell]); }

  /// Whether a cell is a local maximum of its cluster. The cluster's seed always is one.
  WINNOW_DEVICE bool is_maximum(int cell) const {
    const int cluster = grown.cluster_of_cell[cell];
    const float significance = significance_of(*ecal_geometry, *ecal_noise, digits, cell);
    if (significance <= maximum_threshold) return cell == grown.seed[cluster];
    bool is_beaten = false;
    for (const int other : ecal_geometry->neighbours[cell]) {
      const bool is_in_cluster = grown.cluster_of_cell[other] == cluster;
      is_beaten |= is_in_cluster &
                   is_higher(significance_of(*ecal_geometry, *ecal_noise, digits, other), other, significance, cell);
    }
    return !is_beaten;
  }

  WINNOW_DEVICE bool find_maxima(int count) const {
    const int maxima = team.compact(
        count, [&](int member) { return is_maximum(members.cell[member]); }, members.kept);
    if (!calo_clusters.resize(maxima) || !cores.resize(maxima)) return false;
    fill(team, grown.size(), members.maximum_count, 0);
    team.for_each(maxima, [&](int maximum) {
      const int cell = calo_clusters.seed[maximum] = members.cell[members.kept[maximum]];
      members.owners[cell] = Owners{.first = maximum}.packed();
      atomic_add(members.maximum_count[grown.cluster_of_cell[cell]], 1);
    });
    return true;
  }

  WINNOW_DEVICE void spread_waves(int count) const {
    // A cluster with one maximum needs no waves.
    const auto settle = [&](int member) {
      const int cell = members.cell[member];
      const int cluster = grown.cluster_of_cell[cell];
      const bool is_whole = members.maximum_count[cluster] == 1;
      members.found[member] = members.owners[is_whole ? grown.seed[cluster] : cell];
    };
    team.for_each(count, settle);
    // The count that ends the loop comes from a collective, so all members stop together.
    count = send_wave(members.cell, count);
    while (count > 0) count = send_wave(members.waiting, count);
  }

  /// Enters what was `found` for these cells. Those that are left wait, and look around once all are entered.
  WINNOW_DEVICE int send_wave(const Column<int>& cells, int count) const {
    const auto is_left = [&](int place) {
      members.owners[cells[place]] = members.found[place];
      return members.found[place] == Owners{}.packed();
    };
    const int left = team.compact(count, is_left, members.kept);
    team.for_each(left, [&](int place) {
      members.next_waiting[place] = cells[members.kept[place]];
      members.found[place] = reaching(members.next_waiting[place]).packed();
    });
    team.for_each(left, [&](int place) { members.waiting[place] = members.next_waiting[place]; });
    return left;
  }

  WINNOW_DEVICE Owners reaching(int cell) const {
    Owners owners;
    for (const int other : ecal_geometry->neighbours[cell]) {
      owners.offer(owners_of(grown.cluster_of_cell[other] == grown.cluster_of_cell[cell] ? other : cell));
    }
    return owners;
  }

  WINNOW_DEVICE bool list_cells(int count) const {
    const int shared = team.compact(
        count, [&](int member) { return owners_of(members.cell[member]).is_shared(); }, members.kept);
    if (!parts.resize(count + shared) || !cluster_cells.resize(count + shared)) return false;
    const auto cell_of = [&](int part) { return members.cell[part < count ? part : members.kept[part - count]]; };
    team.for_each(parts.size(), [&](int part) {
      const Owners owners = owners_of(cell_of(part));
      parts.cluster[part] = part < count ? owners.first : owners.second;
    });
    team.sort(parts.size(), parts.cluster, calo_clusters.size(), calo_clusters.first_cell, parts.place, parts.spare);
    team.for_each(parts.size(), [&](int part) {
      cluster_cells.cell[parts.place[part]] = cell_of(part);
      cluster_cells.energy[parts.place[part]] = digits.energy(*ecal_geometry, cell_of(part));
    });
    return true;
  }

  WINNOW_DEVICE void measure_core(int cluster) const {
    if (members.maximum_count[grown.cluster_of_cell[calo_clusters.seed[cluster]]] == 1) return;
    ClusterSums sums(*ecal_geometry, calo_clusters.seed[cluster]);
    for (int part = calo_clusters.first_cell[cluster]; part < calo_clusters.first_cell[cluster + 1]; ++part) {
      const int cell = cluster_cells.cell[part];
      sums.add(cell, owners_of(cell).is_shared() ? 0.F : cluster_cells.energy[part]);
    }
    const Shower core = sums.shower();
    cores.energy[cluster] = core.energy;
    cores.x[cluster] = core.x;
    cores.y[cluster] = core.y;
  }

  WINNOW_DEVICE void share_cells(int cluster) const {
    const auto core = [&](int row) { return Shower{cores.energy[row], cores.x[row], cores.y[row]}; };
    for (int part = calo_clusters.first_cell[cluster]; part < calo_clusters.first_cell[cluster + 1]; ++part) {
      const int cell = cluster_cells.cell[part];
      const Owners owners = owners_of(cell);
      if (!owners.is_shared()) continue;
      const int rival = owners.first + owners.second - cluster;
      cluster_cells.energy[part] /= 1 + rival_claim(core(cluster), core(rival), ecal_geometry->cell[cell], shower_size);
    }
  }
};

}  // namespace

void SplitClusters::launch(const Launch& where) const { launch_kernel<ClusterSplitter>(*this, where); }

}  // namespace winnow
