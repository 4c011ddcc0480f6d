#include "input/generator/decay_kinematics.h"

#include <array>
#include <numeric>

namespace winnow {
namespace {

double squared(double x) { return x * x; }

double breakup_momentum(double parent, double first, double second) {
  const double product = (squared(parent) - squared(first + second)) * (squared(parent) - squared(first - second));
  return std::sqrt(std::max(0., product)) / (2 * parent);
}

/// An isotropic unit vector, by Marsaglia's method, which needs no sine.
Vector3d any_direction(Random& random) {
  while (true) {
    const double u = 2 * random.uniform() - 1;
    const double v = 2 * random.uniform() - 1;
    const double radius2 = u * u + v * v;
    if (radius2 >= 1) continue;
    const double scale = 2 * std::sqrt(1 - radius2);
    return {scale * u, scale * v, 1 - 2 * radius2};
  }
}

/// Element k is the invariant mass of daughters 0 to k.
using NestedMasses = std::array<double, max_daughters>;

/// The method of Raubold and Lynch: a chain of two-body decays, weighted by the product of their momenta.
NestedMasses draw_nested_masses(double parent_mass, std::span<const double> masses, Random& random) {
  const int last = static_cast<int>(masses.size()) - 1;
  NestedMasses lowest{};
  std::partial_sum(masses.begin(), masses.end(), lowest.begin());
  const double release = parent_mass - lowest[last];
  NestedMasses nested = lowest;
  nested[last] = parent_mass;
  if (last == 1) return nested;

  // A step with the share s of the release has p² ≤ s·release·(s·release + 2m), with m the daughter that it emits.
  // The shares add up to 1, and the product is largest when they are about equal. Few bodies have a tighter bound: each
  // step at its own best.
  double at_equal_shares = 1;
  double each_at_best = 1;
  for (int k = 1; k <= last; ++k) {
    at_equal_shares *= std::sqrt(release * (release / last + 2 * masses[k]) / last);
    each_at_best *= breakup_momentum(lowest[k] + release, lowest[k - 1], masses[k]);
  }
  const double highest_weight = std::min(at_equal_shares, each_at_best);
  while (true) {
    NestedMasses shares{};
    for (int k = 1; k < last; ++k) shares[k] = random.uniform();
    // std::sort has a branch for long ranges, in which GCC 16 sees an overflow of this short array.
    std::partial_sort(shares.begin(), shares.begin() + last, shares.begin() + last);
    for (int k = 1; k < last; ++k) nested[k] = lowest[k] + shares[k] * release;
    double weight = 1;
    for (int k = 1; k <= last; ++k) weight *= breakup_momentum(nested[k], nested[k - 1], masses[k]);
    if (weight >= highest_weight * random.uniform()) return nested;
  }
}

void decay_in_chain(const NestedMasses& nested, std::span<const double> masses, std::span<FourVector> daughters,
                    Random& random) {
  for (std::size_t k = 1; k < masses.size(); ++k) {
    const Vector3d momentum = breakup_momentum(nested[k], nested[k - 1], masses[k]) * any_direction(random);
    daughters[k] = FourVector::on_shell(momentum, masses[k]);
    const FourVector rest = FourVector::on_shell(-1 * momentum, nested[k - 1]);
    for (FourVector& earlier : daughters.first(k)) earlier = k == 1 ? rest : earlier.boosted(rest, nested[k - 1]);
  }
}

}  // namespace

void share_by_phase_space(double parent_mass, std::span<const double> masses, std::span<FourVector> daughters,
                          Random& random) {
  if (masses.size() == 1) {
    daughters[0] = {parent_mass, {}};
    return;
  }
  decay_in_chain(draw_nested_masses(parent_mass, masses, random), masses, daughters, random);
}

void share_semileptonically(double parent_mass, bool is_charm_decay, std::span<const double> masses,
                            std::span<FourVector> daughters, Random& random) {
  // The weight is (parent · one lepton) (the other lepton · recoil), which makes a b's charged lepton hard and a c's
  // soft.
  const std::size_t lepton = masses.size() - 2;
  const std::size_t with_parent = is_charm_decay ? lepton : lepton + 1;
  const std::size_t with_recoil = is_charm_decay ? lepton + 1 : lepton;
  const double lightest_recoil = std::accumulate(masses.begin(), masses.end() - 2, 0.);
  const double highest_weight = squared(squared(parent_mass) + squared(masses[with_parent]) -
                                        squared(masses[with_recoil]) - squared(lightest_recoil)) /
                                16;
  while (true) {
    share_by_phase_space(parent_mass, masses, daughters, random);
    const FourVector recoil = FourVector{parent_mass, {}} - daughters[lepton] - daughters[lepton + 1];
    const double weight = parent_mass * daughters[with_parent].e * dot(daughters[with_recoil], recoil);
    if (weight >= highest_weight * random.uniform()) return;
  }
}

void share_as_dalitz_decay(double parent_mass, std::span<const double> masses, std::span<FourVector> daughters,
                           Random& random) {
  const double lightest_pair = 2 * masses[1];
  const double highest_momentum = breakup_momentum(parent_mass, masses[0], 0);
  double pair_mass = 0;
  double weight = 0;
  do {
    pair_mass = lightest_pair * std::pow((parent_mass - masses[0]) / lightest_pair, random.uniform());
    const double threshold = squared(lightest_pair / pair_mass);
    weight = std::pow(breakup_momentum(parent_mass, masses[0], pair_mass) / highest_momentum, 3) *
             std::sqrt(1 - threshold) * (1 + threshold / 2);
  } while (weight < random.uniform());

  const std::array pair_first{masses[1], masses[2], masses[0]};
  decay_in_chain({masses[1], pair_mass, parent_mass}, pair_first, daughters, random);
  std::rotate(daughters.begin(), daughters.begin() + 2, daughters.end());
}

}  // namespace winnow
