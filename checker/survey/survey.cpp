#include "checker/survey/survey.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "checker/validators/categories.h"

namespace winnow::checker {
namespace {

enum class Kind { per_event, share, quantile, width, trimmed_rms };

struct Row {
  const char* name;
  Kind kind;
  double reference;
  /// The level of a quantile. Its distribution has the row's name up to the comma.
  double level = 0;
};

// The references are measured on 20 events of LHCb's simulation, or on 10 for the muon stations and the ECAL. A mean
// per event is good to about 13%.
constexpr auto rows = std::to_array<Row>({
    {"Velo hits", Kind::per_event, 1975},
    {"UT hits", Kind::per_event, 1245},
    {"SciFi hits", Kind::per_event, 4056},
    {"muon hits", Kind::per_event, 252},
    {"ECAL cells with ADC > 10", Kind::per_event, 720},
    {"ECAL cells with ADC ≥ 50", Kind::per_event, 162},
    {"collisions", Kind::per_event, 7.6},
    {"reconstructible vertices", Kind::per_event, 5.4},
    {"particles with any hit", Kind::per_event, 1003},
    {"any particles in the Velo", Kind::per_event, 279},
    {"any particles in the SciFi", Kind::per_event, 167},
    {"Velo particles", Kind::per_event, 110},
    {"Velo and UT particles", Kind::per_event, 96},
    {"long particles", Kind::per_event, 62.5},
    {"long particles above 5 GeV", Kind::per_event, 40.9},
    {"long electrons", Kind::per_event, 4.2},
    {"downstream particles", Kind::per_event, 10.2},
    {"downstream particles from strange decays", Kind::per_event, 3.9},
    {"Velo hits from secondaries", Kind::share, 7.3},
    {"Velo hits from electrons", Kind::share, 11.3},
    {"Velo hits from noise", Kind::share, 0},
    {"UT hits from secondaries", Kind::share, 17.2},
    {"UT hits from electrons", Kind::share, 46.7},
    {"UT hits from noise", Kind::share, 5.3},
    {"SciFi hits from secondaries", Kind::share, 25.5},
    {"SciFi hits from electrons", Kind::share, 33.9},
    {"SciFi hits from noise", Kind::share, 19.6},
    {"long p in GeV, 10%", Kind::quantile, 2.64, 0.1},
    {"long p in GeV, 50%", Kind::quantile, 7.15, 0.5},
    {"long p in GeV, 90%", Kind::quantile, 28.3, 0.9},
    {"long p in GeV, 99%", Kind::quantile, 91, 0.99},
    {"long pT in GeV, 10%", Kind::quantile, 0.17, 0.1},
    {"long pT in GeV, 50%", Kind::quantile, 0.43, 0.5},
    {"long pT in GeV, 90%", Kind::quantile, 1.2, 0.9},
    {"long pT in GeV, 99%", Kind::quantile, 2.96, 0.99},
    {"Velo residual in mm", Kind::width, 0.014},
    {"UT residual in mm", Kind::width, 0.048},
    {"SciFi residual in mm", Kind::width, 0.1},
    {"Velo kink in mrad, 0.5 to 1 GeV", Kind::trimmed_rms, 2},
    {"Velo kink in mrad, 1 to 2 GeV", Kind::trimmed_rms, 1.38},
    {"Velo kink in mrad, 5 to 10 GeV", Kind::trimmed_rms, 1.08},
    {"x at the SciFi in mm, 3 to 5 GeV", Kind::width, 16.3},
    {"x at the SciFi in mm, 5 to 10 GeV", Kind::width, 8.9},
    {"x at the SciFi in mm, 10 to 20 GeV", Kind::width, 4.8},
    {"x within the SciFi in mm, 3 to 5 GeV", Kind::width, 0.29},
    {"x within the SciFi in mm, 5 to 10 GeV", Kind::width, 0.17},
    {"x within the SciFi in mm, 10 to 20 GeV", Kind::width, 0.14},
});

std::string momentum_range(double p, std::initializer_list<double> edges_in_gev) {
  const auto* const above = std::ranges::upper_bound(edges_in_gev, p / GeV);
  if (above == edges_in_gev.begin() || above == edges_in_gev.end()) return "other";
  return fmt::format("{} to {} GeV", above[-1], *above);
}

bool is_secondary(const TrueParticle& particle) { return std::hypot(particle.origin[0], particle.origin[1]) > 1 * mm; }

template <class Hits, class Place>
void add_places(HitPlaces& places, const Hits& hits, int layers, Place place) {
  const int bins = (hits.bin_begin.size() - 1) / layers;
  for (int layer = 0; layer < layers; ++layer) {
    for (int hit = hits.bin_begin[layer * bins]; hit < hits.bin_begin[(layer + 1) * bins]; ++hit) {
      (places[hits.id[hit]] = place(hit)).layer = layer;
    }
  }
}

HitPlaces places_of(const DecodedEvent& hits) {
  HitPlaces places;
  add_places(places, hits.velo, velo_planes, [&](int i) {
    return HitPlace{0, hits.velo.point[i].x, hits.velo.point[i].y, hits.velo.point[i].z};
  });
  add_places(places, hits.ut, ut_layers, [&](int i) { return HitPlace{0, hits.ut.x0[i], 0, hits.ut.z0[i]}; });
  add_places(places, hits.scifi, scifi_layers, [&](int i) {
    return HitPlace{0, hits.scifi.x0[i], 0, hits.scifi.z0[i]};
  });
  return places;
}

}  // namespace

void Survey::add(std::span<const Bank> banks, const DecodedEvent& hits) {
  constexpr int min_vertex_tracks = 4;
  const std::vector<TrueParticle> particles = read_true_particles(banks);
  ++events_;
  count_hits(hits);
  for (const TrueVertex& vertex : read_true_vertices(banks)) {
    ++sums_["collisions"];
    if (vertex.track_count >= min_vertex_tracks) ++sums_["reconstructible vertices"];
  }
  count_sources("Velo", hits.velo.size(), particles, velo);
  count_sources("UT", hits.ut.size(), particles, ut);
  count_sources("SciFi", hits.scifi.size(), particles, scifi);
  const HitPlaces places = places_of(hits);
  for (const TrueParticle& particle : particles) {
    count_particle(particle);
    if (!particle.is_electron()) measure_residuals(particle, places, hits.conditions);
  }
}

void Survey::count_hits(const DecodedEvent& hits) {
  const std::span adc{hits.ecal.adc.data(), EcalGeometry::cells};
  sums_["muon hits"] += hits.muon.size();
  sums_["ECAL cells with ADC > 10"] += static_cast<double>(std::ranges::count_if(adc, [](int a) { return a > 10; }));
  sums_["ECAL cells with ADC ≥ 50"] += static_cast<double>(std::ranges::count_if(adc, [](int a) { return a >= 50; }));
}

void Survey::count_particle(const TrueParticle& particle) {
  ++sums_["particles with any hit"];
  if (particle.has_velo) ++sums_["any particles in the Velo"];
  if (particle.has_scifi) ++sums_["any particles in the SciFi"];
  if (!is_in_acceptance(particle)) return;
  if (particle.is_electron()) {
    if (particle.is_long) ++sums_["long electrons"];
    return;
  }
  if (particle.has_velo) ++sums_["Velo particles"];
  if (particle.has_velo && particle.has_ut) ++sums_["Velo and UT particles"];
  if (!particle.has_velo && particle.has_ut && particle.has_scifi) {
    ++sums_["downstream particles"];
    if (particle.from_strange) ++sums_["downstream particles from strange decays"];
  }
  if (!particle.is_long) return;
  ++sums_["long particles"];
  if (particle.p > 5 * GeV) ++sums_["long particles above 5 GeV"];
  distributions_["long p in GeV"].add(particle.p / GeV);
  distributions_["long pT in GeV"].add(particle.pt / GeV);
}

/// Counts the hits from electrons, secondaries and noise. A hit of several particles goes to the one of highest
/// momentum.
void Survey::count_sources(const std::string& detector, int hits, std::span<const TrueParticle> particles,
                           Tracker tracker) {
  std::unordered_map<std::uint32_t, const TrueParticle*> owners;
  for (const TrueParticle& particle : particles) {
    for (const std::uint32_t id : particle.lhcb_ids.at(tracker)) {
      const TrueParticle*& owner = owners[id];
      if (owner == nullptr || owner->p < particle.p) owner = &particle;
    }
  }
  double& electrons = sums_[detector + " hits from electrons"];
  double& secondaries = sums_[detector + " hits from secondaries"];
  for (const auto& [id, owner] : owners) {
    if (owner->is_electron()) ++electrons;
    if (!owner->is_electron() && is_secondary(*owner)) ++secondaries;
  }
  sums_[detector + " hits"] += hits;
  sums_[detector + " hits from noise"] += hits - static_cast<double>(owners.size());
}

void Survey::measure_residuals(const TrueParticle& particle, const HitPlaces& places, const Conditions& conditions) {
  const auto add_all = [&](const std::string& name, const std::vector<double>& values, double unit) {
    Distribution& distribution = distributions_[name];
    for (const double value : values) distribution.add(value / unit);
  };
  const std::vector<HitPlace> in_velo = hits_of(particle, velo, places);
  const std::vector<HitPlace> in_scifi = hits_of(particle, scifi, places);
  if (particle.is_pion() && std::abs(particle.eta) > 2 && std::abs(particle.eta) < 5) {
    add_all("Velo kink in mrad, " + momentum_range(particle.p, {0.5, 1, 2, 5, 10}), velo_kinks(in_velo), mrad);
  }
  if (particle.p > 10 * GeV) {
    add_all("Velo residual in mm", velo_residuals(in_velo), mm);
    add_all("SciFi residual in mm", scifi_residuals(in_scifi, conditions.scifi), mm);
    if (particle.has_velo)
      add_all("UT residual in mm", ut_residuals(hits_of(particle, ut, places), particle, conditions.ut), mm);
  }

  // The particle's hits in the first layer of each SciFi station.
  std::vector<HitPlace> firsts = in_scifi;
  std::erase_if(firsts, [](const HitPlace& hit) { return hit.layer % 4 != 0; });
  if (!particle.is_long || !is_in_acceptance(particle) || firsts.size() < 3) return;
  const double y = extrapolate_(particle, firsts[0].z)[1];
  std::array<double, 3> apart{};
  for (int i = 0; const HitPlace& hit : firsts) {
    apart.at(i++) = hit.x - extrapolate_(particle, hit.z + conditions.scifi.layer.at(hit.layer).dzdy * y)[0];
  }
  const double share = (firsts[1].z - firsts[0].z) / (firsts[2].z - firsts[0].z);
  const std::string range = momentum_range(particle.p, {3, 5, 10, 20});
  distributions_["x at the SciFi in mm, " + range].add(apart[0]);
  distributions_["x within the SciFi in mm, " + range].add(apart[1] - std::lerp(apart[0], apart[2], share));
}

std::string Survey::table() const {
  constexpr double trimmed_share = 0.02;
  const auto sum = [&](const std::string& name) { return sums_.contains(name) ? sums_.at(name) : 0; };
  const auto entries = [&](const std::string& name) {
    return distributions_.contains(name) ? distributions_.at(name) : Distribution{};
  };
  const auto value_of = [&](const Row& row) -> std::optional<double> {
    const std::string name = row.name;
    if (row.kind == Kind::per_event) return sum(name) / events_;
    if (row.kind == Kind::share) return 100 * sum(name) / sum(name.substr(0, name.find(" from")));
    if (row.kind == Kind::quantile) return entries(name.substr(0, name.find(','))).quantile(row.level).value;
    return (row.kind == Kind::width ? entries(name).width() : entries(name).trimmed_rms(trimmed_share)).value;
  };

  std::string text = fmt::format("| | {} events | LHCb | difference |\n|---|---|---|---|\n", events_);
  for (const Row& row : rows) {
    const double value = value_of(row).value_or(NAN);
    if (!std::isfinite(value)) {
      text += fmt::format("| {} | | {} | |\n", row.name, row.reference);
    } else if (row.kind == Kind::share) {
      text += fmt::format("| {} | {:.1f}% | {}% | {:+.1f} points |\n", row.name, value, row.reference,
                          value - row.reference);
    } else {
      text += fmt::format("| {} | {:.{}g} | {} | {:+.0f}% |\n", row.name, value < 1000 ? value : std::round(value),
                          value < 999 ? 3 : 6, row.reference, 100 * (value / row.reference - 1));
    }
  }
  return text;
}

}  // namespace winnow::checker
