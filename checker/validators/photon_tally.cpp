#include "checker/validators/photon_tally.h"

#include <algorithm>
#include <cmath>

#include "device/event_model/units.h"

namespace winnow::checker {
namespace {

constexpr double min_et = 500 * MeV;
constexpr double hard_et = 2 * GeV;
constexpr double largest_good_error = 0.2;
constexpr double close_cells = 3;

constexpr Variable photon_et{"ET [GeV]", 0.5, 20, 10, true};
constexpr Variable separation{"cells between the photons", 0, 10, 10};
constexpr Variable pi0_mass{"π⁰ → γγ [MeV]", 75, 195, 30};

Momentum widened(const std::array<float, 3>& p) { return {p[0], p[1], p[2]}; }
double energy_of(const std::array<float, 3>& p) { return std::hypot(p[0], p[1], p[2]); }

const ReconstructedPhoton* found_as(const TruePhoton& photon, const ReconstructedEvent& event) {
  const auto found = std::ranges::find(event.photons, photon.cluster, &ReconstructedPhoton::cluster);
  return found != event.photons.end() ? &*found : nullptr;
}

}  // namespace

void PhotonTally::add(const ParticleTree& truth, const ReconstructedEvent& event, const EcalGeometry& ecal) {
  const std::vector<TruePhoton> photons = true_photons(truth, event, ecal, min_et);
  for (auto photon = photons.begin(); photon != photons.end(); ++photon) {
    add_photon(*photon, event);
    const auto mother = std::ranges::find(truth.particles, photon->particle->mother_key, &TreeParticle::key);
    if (mother == truth.particles.end() || mother->pid != kind::pi0.pid) continue;
    for (auto sister = photons.begin(); sister != photon; ++sister) {
      if (sister->particle->mother_key == mother->key) add_pi0(*sister, *photon, event);
    }
  }
}

void PhotonTally::add_photon(const TruePhoton& photon, const ReconstructedEvent& event) {
  const ReconstructedPhoton* const found = found_as(photon, event);
  const bool is_found = found != nullptr;
  const double error = is_found ? energy_of(found->momentum) / photon.energy - 1 : 1;
  const auto count_in = [&](Row& row) {
    row.found.count(is_found);
    row.well_measured.count(std::abs(error) < largest_good_error);
    if (!is_found) return;
    row.energy_error.add(error);
    row.cluster_error.add(event.clusters[photon.cluster].energy / photon.energy - 1);
  };
  count_in(rows_[photon.et > hard_et ? hard : soft]);
  if (photon.et > hard_et && photon.is_alone) count_in(rows_[hard_alone]);
  curves_.of("photon_efficiency", photon_et, "photons").count(photon.et / GeV, is_found);
  if (!is_found) return;
  curves_.of("energy_resolution", photon_et, "all photons").add(photon.et / GeV, error);
  if (photon.is_alone) curves_.of("energy_resolution", photon_et, "photons alone").add(photon.et / GeV, error);
}

void PhotonTally::add_pi0(const TruePhoton& first, const TruePhoton& second, const ReconstructedEvent& event) {
  const ReconstructedPhoton* const a = found_as(first, event);
  const ReconstructedPhoton* const b = found_as(second, event);
  const double cells = std::hypot(first.x - second.x, first.y - second.y) / std::max(first.cell_size, second.cell_size);
  const bool is_resolved = a != nullptr && b != nullptr && a != b;
  curves_.of("photon_efficiency", separation, "both photons of a π⁰").count(cells, is_resolved);
  pairs_[all_pairs].found.count(is_resolved);
  if (cells < close_cells) pairs_[close_pairs].found.count(is_resolved);
  if (!is_resolved) return;

  const double mass = invariant_mass(widened(a->momentum), kind::photon, widened(b->momentum), kind::photon);
  pairs_[all_pairs].mass.add(mass);
  if (cells < close_cells) pairs_[close_pairs].mass.add(mass);
  curves_.of("mass", pi0_mass, "true pairs of photons").fill(mass);
}

void PhotonTally::merge(const PhotonTally& other) {
  curves_.merge(other.curves_);
  for (int row = 0; row < row_count; ++row) {
    rows_[row].found.merge(other.rows_[row].found);
    rows_[row].well_measured.merge(other.rows_[row].well_measured);
    rows_[row].energy_error.merge(other.rows_[row].energy_error);
    rows_[row].cluster_error.merge(other.rows_[row].cluster_error);
  }
  for (int row = 0; row < pair_row_count; ++row) {
    pairs_[row].merge(other.pairs_[row]);
  }
}

void PhotonTally::summarise(Summary& summary) const {
  curves_.summarise(summary);
  const auto row = [&](const char* name, const Row& it) -> FigureTable::Row {
    return {name,
            {it.found.figure(), it.well_measured.figure(), it.energy_error.median(), it.energy_error.width(),
             it.cluster_error.median(), it.cluster_error.width()}};
  };
  summary.tables.push_back(
      {.name = "photons",
       .title = "photons",
       .columns = {{"found", Style::counts_and_percent},
                   {"within_20%", Style::percent},
                   {"energy_bias", Style::percent},
                   {"resolution", Style::percent},
                   {"cluster_bias", Style::percent},
                   {"cluster_resolution", Style::percent}},
       .rows = {row("ET<2GeV", rows_[soft]), row("ET>2GeV", rows_[hard]), row("ET>2GeV_alone", rows_[hard_alone])}});
  summary.tables.push_back(
      {.name = "pi0",
       .title = "pi0 peak",
       .columns = Peak::columns(),
       .rows = {pairs_[all_pairs].row("all", kind::pi0), pairs_[close_pairs].row("within_3_cells", kind::pi0)}});
  summary.headlines.emplace_back("photon_efficiency", rows_[hard].found.figure());
}

}  // namespace winnow::checker
