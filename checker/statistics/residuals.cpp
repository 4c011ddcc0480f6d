#include "checker/statistics/residuals.h"

#include <algorithm>
#include <cmath>

#include "host/system/least_squares.h"

namespace winnow::checker {
namespace {

struct Equation {
  std::vector<double> terms;
  double value;
};

void append_residuals(const std::vector<Equation>& equations, std::vector<double>& residuals) {
  const std::size_t unknowns = equations.front().terms.size();
  LeastSquares fit(static_cast<int>(unknowns));
  for (const auto& [terms, value] : equations) fit.add(terms, value, 1);
  const std::vector<double> solution = fit.solve();
  const double scale =
      std::sqrt(static_cast<double>(equations.size()) / static_cast<double>(equations.size() - unknowns));
  for (auto [terms, value] : equations) {
    for (std::size_t i = 0; i < unknowns; ++i) value -= terms[i] * solution[i];
    residuals.push_back(scale * value);
  }
}

}  // namespace

std::vector<HitPlace> hits_of(const TrueParticle& particle, Tracker tracker, const HitPlaces& places) {
  std::vector<HitPlace> hits;
  for (const std::uint32_t id : particle.lhcb_ids.at(tracker)) {
    if (const auto found = places.find(id); found != places.end()) hits.push_back(found->second);
  }
  std::ranges::sort(hits, {}, &HitPlace::z);
  if (tracker == velo) return hits;
  const std::vector<HitPlace> all = hits;
  std::erase_if(hits, [&](const HitPlace& hit) { return std::ranges::count(all, hit.layer, &HitPlace::layer) > 1; });
  return hits;
}

std::vector<double> velo_residuals(std::span<const HitPlace> hits) {
  constexpr int min_hits = 5;
  std::vector<double> residuals;
  if (hits.size() < min_hits || hits.front().layer == hits.back().layer) return residuals;
  for (const auto coordinate : {&HitPlace::x, &HitPlace::y}) {
    std::vector<Equation> equations;
    for (const HitPlace& hit : hits) equations.push_back({{1, hit.z}, hit.*coordinate});
    append_residuals(equations, residuals);
  }
  return residuals;
}

std::vector<double> ut_residuals(std::span<const HitPlace> hits, const TrueParticle& particle, const UtGeometry& ut) {
  std::vector<double> residuals;
  if (hits.size() < ut_layers) return residuals;
  const double ty = std::sin(particle.phi) / std::sinh(particle.eta);
  std::vector<Equation> equations;
  for (const HitPlace& hit : hits) {
    const double y = particle.origin[1] + ty * (hit.z - particle.origin[2]);
    equations.push_back({{1, hit.z - hits[0].z}, hit.x + ut.layer.at(hit.layer).dxdy * y});
  }
  append_residuals(equations, residuals);
  return residuals;
}

std::vector<double> scifi_residuals(std::span<const HitPlace> hits, const ScifiGeometry& scifi) {
  constexpr int min_hits = 10;
  constexpr double z_reference = 8520;
  constexpr double cubic_per_quadratic = -0.00028;
  std::vector<double> residuals;
  if (hits.size() < min_hits) return residuals;
  // A line in y takes up the lean of the fibres too, to first order.
  std::vector<Equation> equations;
  for (const HitPlace& hit : hits) {
    const double t = hit.z - z_reference;
    const double stereo = -scifi.layer.at(hit.layer).dxdy;
    equations.push_back({{1, t, t * t * (1 + cubic_per_quadratic * t), stereo, stereo * t}, hit.x});
  }
  append_residuals(equations, residuals);
  return residuals;
}

std::vector<double> velo_kinks(std::span<const HitPlace> hits) {
  constexpr double spacing = 25;
  constexpr double tolerance = 2;
  std::vector<double> kinks;
  for (std::size_t i = 2; i < hits.size(); ++i) {
    const double before = hits[i - 1].z - hits[i - 2].z;
    const double after = hits[i].z - hits[i - 1].z;
    if (std::abs(before - spacing) > tolerance || std::abs(after - spacing) > tolerance) continue;
    for (const auto c : {&HitPlace::x, &HitPlace::y}) {
      kinks.push_back((hits[i].*c - hits[i - 1].*c) / after - (hits[i - 1].*c - hits[i - 2].*c) / before);
    }
  }
  return kinks;
}

}  // namespace winnow::checker
