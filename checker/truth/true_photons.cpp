#include "checker/truth/true_photons.h"

#include <cmath>
#include <map>
#include <stdexcept>

#include "checker/masses.h"
#include "device/event_model/units.h"

namespace winnow::checker {
namespace {

constexpr double last_origin_z = 800 * mm;
constexpr double min_share = 0.7;
constexpr double min_purity = 0.9;

/// The energy in one cell: truly deposited, in all clusters together, and in each cluster.
struct CellAccount {
  double deposited = 0;
  double clustered = 0;
  std::vector<std::pair<int, double>> clusters;
};

/// The cluster that holds `min_share` of a photon's `total` deposit, or `none`. A shared cell gives each cluster its
/// share.
int cluster_holding(const std::vector<TreeEcalLink>& deposits, double total, const std::vector<CellAccount>& cells) {
  std::map<int, double> held;
  for (const TreeEcalLink& deposit : deposits) {
    const CellAccount& cell = cells[deposit.cell_index];
    for (const auto& [cluster, energy] : cell.clusters) {
      held[cluster] += deposit.energy * energy / cell.clustered;
      if (held[cluster] >= min_share * total) return cluster;
    }
  }
  return none;
}

}  // namespace

std::vector<TruePhoton> true_photons(const ParticleTree& truth, const ReconstructedEvent& event,
                                     const EcalGeometry& ecal, double min_et) {
  std::vector<CellAccount> cells(EcalGeometry::cells);
  for (int row = 0; row < std::ssize(event.clusters); ++row) {
    for (const auto& [cell, energy] : event.clusters[row].cells) {
      cells[cell].clustered += energy;
      cells[cell].clusters.emplace_back(row, energy);
    }
  }
  std::map<int, std::vector<TreeEcalLink>> deposits;
  for (const TreeEcalLink& link : truth.ecal_links) {
    if (link.cell_index >= cells.size()) throw std::runtime_error("its truth names a cell that the ECAL lacks");
    cells[link.cell_index].deposited += link.energy;
    deposits[link.key].push_back(link);
  }

  std::vector<TruePhoton> photons;
  for (const TreeParticle& particle : truth.particles) {
    const auto& [px, py, pz] = particle.momentum;
    const float et = std::hypot(px, py);
    if (particle.pid != kind::photon.pid || !(et > min_et && pz > 0 && particle.origin[2] < last_origin_z)) continue;
    const float z = ecal.shower_z(py / pz * ecal.front.z_at_y0);
    const float x = particle.origin[0] + px / pz * (z - particle.origin[2]);
    const float y = particle.origin[1] + py / pz * (z - particle.origin[2]);
    const int cell = ecal.cell_at(x, y, z);
    // A photon that converted on its way has no deposit of its own.
    if (cell == none || !deposits.contains(particle.key)) continue;

    double own = 0;
    double all = 0;
    for (const TreeEcalLink& deposit : deposits[particle.key]) {
      own += deposit.energy;
      all += cells[deposit.cell_index].deposited;
    }
    photons.push_back({&particle, std::hypot(et, pz), et, x, y, ecal.cell[cell].size, own >= min_purity * all,
                       cluster_holding(deposits[particle.key], own, cells)});
  }
  return photons;
}

}  // namespace winnow::checker
