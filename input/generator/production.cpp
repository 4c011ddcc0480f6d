#include "input/generator/production.h"

#include <algorithm>

#include "device/event_model/units.h"

namespace winnow {
namespace {

constexpr double beam_energy = 7000 * GeV;
constexpr double highest_pt = 200 * GeV;

// Light hadrons follow Tsallis's distribution in their transverse kinetic energy.
constexpr double tail_power = 5.45;
constexpr double massless_temperature = 121 * MeV;
constexpr double temperature_per_mass = 0.075;
/// The temperature falls like a Gaussian of this width in rapidity.
constexpr double cooling_width = 14;
constexpr double soft_rapidity_width = 5.6;
/// The range of rapidity that is generated. What lies outside goes down the beam pipe, or leaves the Velo backwards.
constexpr double lowest_soft_rapidity = -5.2;
constexpr double highest_soft_rapidity = 7.2;

constexpr double pair_rapidity_correlation = 0.78;
/// The share of quark pairs that are back to back in azimuth. The others come from a gluon, and have any angle between
/// them.
constexpr double back_to_back_share = 0.5;
constexpr double back_to_back_spread = 0.6;  // rad

/// Folds a rapidity into the range in which a particle takes at most half the beam's energy.
double folded_rapidity(double rapidity, double pt, double mass) {
  const double limit = std::acosh(beam_energy / 2 / std::hypot(pt, mass));
  return std::abs(rapidity) < limit ? rapidity : std::fmod(rapidity, limit);
}

}  // namespace

Vector3d momentum_from(double pt, double rapidity, double phi, double mass) {
  return {pt * std::cos(phi), pt * std::sin(phi), std::sqrt(pt * pt + mass * mass) * std::sinh(rapidity)};
}

double draw_soft_pt(double mass, double rapidity, double hardness, Random& random) {
  const double cooling = std::exp(-std::pow(rapidity / cooling_width, 2) / 2);
  const double scale = tail_power * hardness * cooling * (massless_temperature + temperature_per_mass * mass);
  // (mass + k) / (1 + k / scale)^power is a sum of two beta prime distributions.
  const bool is_linear = random.chance(scale / (scale + mass * (tail_power - 2)));
  const double kinetic = scale * (is_linear ? random.gamma(2) / random.gamma(tail_power - 2)
                                            : std::pow(random.uniform(), -1 / (tail_power - 1)) - 1);
  return std::min(std::sqrt(kinetic * (kinetic + 2 * mass)), highest_pt);
}

double draw_soft_rapidity(Random& random) {
  while (true) {
    const double rapidity = random.normal(soft_rapidity_width);
    if (rapidity > lowest_soft_rapidity && rapidity < highest_soft_rapidity) return rapidity;
  }
}

double HardSpectrum::draw_pt(Random& random) const {
  return std::min(pt_scale * std::sqrt(std::pow(random.uniform(), -1 / (pt_power - 1)) - 1), highest_pt);
}

Vector3d HardSpectrum::draw(double mass, Random& random) const {
  const double pt = draw_pt(random);
  const double rapidity = folded_rapidity(random.normal(rapidity_width), pt, mass);
  return momentum_from(pt, rapidity, random.angle(), mass);
}

std::array<Vector3d, 2> HardSpectrum::draw_pair(double mass, Random& random) const {
  const double common = random.normal(rapidity_width * std::sqrt(pair_rapidity_correlation));
  double phi = random.angle();
  std::array<Vector3d, 2> pair{};
  for (Vector3d& momentum : pair) {
    const double pt = draw_pt(random);
    const double rapidity = common + random.normal(rapidity_width * std::sqrt(1 - pair_rapidity_correlation));
    momentum = momentum_from(pt, folded_rapidity(rapidity, pt, mass), phi, mass);
    phi += random.chance(back_to_back_share) ? std::numbers::pi + random.normal(back_to_back_spread) : random.angle();
  }
  return pair;
}

}  // namespace winnow
