#include "input/simulation/transport/interactions.h"

#include <algorithm>
#include <array>
#include <bit>
#include <span>

#include "input/generator/decays.h"
#include "input/generator/particle_data.h"
#include "input/simulation/transport/flatten.h"

namespace winnow {
namespace {

constexpr double electron_mass = pdg::particle_with(pdg::electron).mass;
constexpr double nucleon_mass = 938 * MeV;

// Highland's formula gives the core. Beyond it, single scatters fall off as Rutherford's do.
constexpr double scattering_scale = 13.6 * MeV;
constexpr double scattering_log_term = 0.038;
constexpr double wide_scatter_share = 0.03;
constexpr double min_wide_scatter = 2;  // in widths of the core

// Energy losses and chances for each g/cm² of material.
constexpr double mean_energy_loss = 1.5 * MeV;  // without the knock-on electrons
constexpr double knock_on_scale = 0.077 * MeV;  // divided by an energy, it gives the electrons above that
constexpr double compton_chance_at_one_mev = 0.065;
constexpr double compton_power = -0.62;
constexpr double softest_knock_on = 1.2 * MeV;

constexpr double softest_photon = 3 * MeV;
constexpr double conversions_per_radiation_length = 7. / 9;
/// At this energy a photon converts half as often as at a high one.
constexpr double half_conversion_energy = 20 * MeV;

// Nuclear interactions.
constexpr double meson_cross_section = 0.8;  // relative to a baryon's
constexpr double elastic_per_inelastic = 0.25;
constexpr double elastic_kick = 90 * MeV;
constexpr double energy_per_first_pion = 450 * MeV;
constexpr double pions_per_e_fold = 2.1;
constexpr double fragment_kick = 230 * MeV;  // in each projection
constexpr double leading_share = 2;          // its weight in the sharing of energy; other fragments have 1
constexpr double strange_fragment_share = 0.07;

/// What a cascade throws out of an aluminium nucleus. All counts grow with the centrality, a gamma variate with a mean
/// of 1.
struct Debris {
  int pid;
  double mean_count;
  double mean_kinetic_energy;
  double slope_width;  // in each projection
};
constexpr int deuteron = 1'000'010'020;
constexpr int alpha_particle = 1'000'020'040;
constexpr auto nuclear_debris = std::to_array<Debris>({
    {pdg::proton, 1.7, 80 * MeV, 1},
    {pdg::proton, 0.8, 500 * MeV, 0.45},  // struck directly
    {deuteron, 0.55, 50 * MeV, 1},
    {alpha_particle, 0.3, 30 * MeV, 1},
    {pdg::pion, 0.3, 350 * MeV, 0.7},
    {-pdg::pion, 0.3, 350 * MeV, 0.7},
});
constexpr double centrality_shape = 2;
constexpr double aluminium_interaction_length = 107;  // g/cm²

/// The natural logarithm to within 0.03, from the bits of a float.
double rough_log(double x) {
  constexpr double log_per_bit = std::numbers::ln2 / (1 << 23);
  constexpr double log_of_zero_bits = -88;
  return log_of_zero_bits + log_per_bit * std::bit_cast<int>(static_cast<float>(x));
}

struct WallCrossing {
  Flight& flight;
  SimulatedParticles& particles;
  Random& random;
  double radiation_lengths;
  double grammage;  // g/cm²
  Substance substance;

  bool run() {
    if (flight.pid == pdg::photon) return photon_survives();
    if (flight.is_hadron && !hadron_survives()) return false;
    if (flight.charge == 0) return true;
    if (std::abs(flight.pid) == pdg::electron) radiate();
    knock_electrons_out();
    if (flight.p < min_momentum) return false;
    scatter();
    return lose_energy(mean_energy_loss * grammage * flight.ionisation());
  }

  bool happens(double mean) { return random.poisson(mean) > 0; }

  Vector3d turned_by(double a, double b) const { return (flight.direction + flight.direction.sideways(a, b)).unit(); }

  Vector3d scattered(double sigma) {
    const double first = random.normal(sigma);
    return turned_by(first, random.normal(sigma));
  }

  Vector3d on_cone(double tangent) {
    const double phi = random.angle();
    return turned_by(tangent * std::cos(phi), tangent * std::sin(phi));
  }

  [[gnu::noinline]] void emit(int pid, double p, const Vector3d& direction) {
    if (p < min_momentum) return;
    add_particle(particles, {pid, flight.position, p * direction, flight.index, particles[flight.index].collision},
                 random);
  }

  static double momentum_of(double kinetic, double mass) { return std::sqrt(kinetic * (kinetic + 2 * mass)); }

  /// Returns false if the particle stops.
  bool lose_energy(double loss) {
    flight.p = momentum_of(std::max(flight.energy() - flight.mass - loss, 0.), flight.mass);
    return flight.p >= min_momentum;
  }

  void scatter() {
    const double sigma = scattering_momentum(radiation_lengths) * std::sqrt(flight.ionisation()) / flight.p;
    flight.direction = scattered(sigma);
    if (random.chance(wide_scatter_share)) {
      flight.direction = on_cone(min_wide_scatter * sigma / std::sqrt(random.uniform()));
    }
  }

  void knock_electrons_out() {
    for (int count = random.poisson(knock_on_scale / softest_knock_on * grammage); count > 0; --count) {
      const double gamma_beta2 = flight.p * flight.p / (flight.mass * flight.mass);
      const double hardest = std::min(2 * electron_mass * gamma_beta2, (flight.energy() - flight.mass) / 2);
      const double kinetic = softest_knock_on / random.uniform();
      if (kinetic > hardest) continue;
      emit(pdg::electron, momentum_of(kinetic, electron_mass), on_cone(std::sqrt(2 * electron_mass / kinetic)));
      lose_energy(kinetic);
    }
  }

  /// Bethe and Heitler's spectrum, (4/3)·(1 − y + 3y²/4) / y, in the share y of the energy.
  void radiate() {
    if (flight.p < softest_photon) return;
    const double e_folds = std::max(rough_log(flight.p / softest_photon), 0.);
    for (int count = random.poisson(4. / 3 * radiation_lengths * e_folds); count > 0; --count) {
      const double share = std::exp(-e_folds * random.uniform());
      if (!random.chance(1 - share + 0.75 * share * share)) continue;
      emit(pdg::photon, share * flight.p, scattered(electron_mass / flight.energy()));
      flight.p *= 1 - share;
    }
  }

  bool photon_survives() {
    const double energy = flight.p;
    const double conversions =
        conversions_per_radiation_length * radiation_lengths * energy / (energy + half_conversion_energy);
    // Compton's chance is below its value at 1 MeV, so the power is computed only when needed.
    if (happens(compton_chance_at_one_mev * grammage) && random.chance(std::pow(energy / MeV, compton_power))) {
      const double kinetic = energy * std::sqrt(random.uniform());
      emit(pdg::electron, momentum_of(kinetic, electron_mass), scattered(std::sqrt(electron_mass / energy)));
      return false;
    }
    if (!happens(conversions)) return true;

    double share = 0;
    do {
      share = random.uniform();
    } while (!random.chance(1 - 4. / 3 * share * (1 - share)));
    emit(pdg::electron, share * energy, scattered(electron_mass / (share * energy)));
    emit(-pdg::electron, (1 - share) * energy, scattered(electron_mass / ((1 - share) * energy)));
    return false;
  }

  bool hadron_survives() {
    const double inelastic =
        grammage / substance.interaction_length * (flight.mass < nucleon_mass ? meson_cross_section : 1);
    if (!happens(inelastic * (1 + elastic_per_inelastic))) return true;
    if (random.chance(elastic_per_inelastic / (1 + elastic_per_inelastic))) {
      flight.direction = scattered(elastic_kick / flight.p);
      return true;
    }
    const double kinetic = flight.energy() - flight.mass;
    make_fragments(kinetic - break_nucleus_up(kinetic));
    return false;
  }

  /// Emits the debris of the nucleus, and returns the energy that it takes.
  [[gnu::noinline]] double break_nucleus_up(double kinetic) {
    // An interaction length in g/cm² grows as the nucleus's radius, and the debris as its area.
    const double size = std::pow(substance.interaction_length / aluminium_interaction_length, 2);
    const double centrality = random.gamma(centrality_shape) / centrality_shape;
    double taken = 0;
    for (const auto& [pid, mean_count, mean_energy, slope_width] : nuclear_debris) {
      const double made_mass = pid == pdg::proton || is_nucleus(pid) ? 0 : mass_of(pid);
      for (int count = random.poisson(size * centrality * mean_count); count > 0; --count) {
        const double energy = std::min(random.exponential(mean_energy), (kinetic - taken) / 2 - made_mass);
        if (energy <= 0) continue;
        emit(pid, momentum_of(energy, mass_of(pid)), scattered(slope_width));
        taken += energy + made_mass;
      }
    }
    return taken;
  }

  /// The projectile, or its neutral partner, and some mesons share the energy.
  [[gnu::noinline]] void make_fragments(double kinetic) {
    constexpr int max_fragments = 40;
    const int mesons = random.poisson(pions_per_e_fold * std::log1p(kinetic / energy_per_first_pion));
    std::array<double, max_fragments> storage{};
    const auto shares = std::span{storage}.first(std::min(1 + mesons, max_fragments));
    double total = 0;
    for (double& share : shares) {
      // Squaring spreads the fragments over all rapidities between the target's and the projectile's.
      share = std::pow(random.exponential(&share == shares.data() ? leading_share : 1), 2);
      total += share;
    }
    for (const double& share : shares) {
      const bool is_leading = &share == shares.data();
      const int pid = is_leading ? leading_fragment() : meson();
      const double energy = kinetic * share / total - (is_leading ? 0 : mass_of(pid));
      if (energy <= 0) continue;
      const double p = momentum_of(energy, mass_of(pid));
      emit(pid, p, scattered(fragment_kick / p));
    }
  }

  int leading_fragment() {
    constexpr double charge_exchange_share = 0.3;
    const int kind = std::abs(flight.pid);
    if (!random.chance(charge_exchange_share)) return flight.pid;
    if (kind == pdg::proton || kind == pdg::neutron) return flight.pid / kind * (pdg::proton + pdg::neutron - kind);
    return kind == pdg::pion ? pdg::pi_zero : flight.pid;
  }

  int meson() {
    if (!random.chance(strange_fragment_share)) return random.chance(1. / 3) ? pdg::pi_zero : random.sign() * pdg::pion;
    if (random.chance(0.5)) return random.sign() * pdg::kaon;
    return random.chance(0.5) ? pdg::k_short : pdg::k_long;
  }
};

}  // namespace

double scattering_momentum(double radiation_lengths) {
  return scattering_scale * (1 + scattering_log_term * rough_log(radiation_lengths)) * std::sqrt(radiation_lengths);
}

WINNOW_FLATTEN bool cross_wall(const Wall& wall, Flight& flight, SimulatedParticles& particles, Random& random) {
  if (wall.thickness == 0) return true;
  double cosine = std::max(std::abs(dot(wall.normal, flight.direction)), wall.min_cosine);
  if (flight.charge != 0) {
    // Scattering ends a graze, so the grazing angle is at least the one at which the scattering angle equals it.
    const double cube = scattering_scale * scattering_scale * wall.thickness / (flight.p * flight.p);
    if (cosine * cosine * cosine < cube) cosine = std::min(std::cbrt(cube), 1.);
  }
  const double radiation_lengths = wall.thickness / cosine;
  const double grammage = radiation_lengths * wall.substance.radiation_length;
  return WallCrossing{flight, particles, random, radiation_lengths, grammage, wall.substance}.run();
}

}  // namespace winnow
