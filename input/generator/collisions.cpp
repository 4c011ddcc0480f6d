// Hadrons are independent, given the collision's activity. Their resonances decay, which makes the short-range
// correlations. There are no jets, and energy is not conserved.
#include "input/generator/collisions.h"

#include <initializer_list>

#include "input/generator/decay_table.h"
#include "input/generator/decays.h"
#include "input/generator/particle_data.h"
#include "input/generator/production.h"

namespace winnow {
namespace {

constexpr double inelastic_share = 0.735;
/// The activity has a mean of 1, and a gamma distribution of this shape.
constexpr double activity_shape = 1.65;
constexpr double hadrons_per_collision = 85;
constexpr double hardness_power = 0.1;  // hardness grows as this power of the activity
constexpr double hardness_at_mean_activity = 0.97;

// The mean numbers in an inelastic collision, for a cross-section of 78 mb.
constexpr double charm_pairs = 0.2;
constexpr double beauty_pairs = 0.0066;
constexpr double charmonia = 1.1e-3;
constexpr double bottomonia = 1.5e-5;
constexpr int charm = 4;
constexpr int beauty = 5;

// The centre of mass of a fixed-target collision, at 115 GeV, moves with this rapidity.
constexpr double gas_rapidity = 4.8;
constexpr double gas_rapidity_width = 2.1;
constexpr double hadrons_per_gas_collision = 24;
constexpr double gas_hardness = 0.85;

WeightedChoice<int> choice_of(std::initializer_list<std::pair<double, std::string_view>> weighted_names) {
  WeightedChoice<int> choice;
  for (const auto& [weight, name] : weighted_names) choice.add(weight, pid_named(name));
  return choice;
}

/// Draws the PDG code of a primary hadron, before decays. A weight is that of a particle and its antiparticle together.
int draw_light_hadron(Random& random) {
  static const WeightedChoice<int> hadrons = choice_of(
      {{23, "pi+"},       {11.5, "pi0"},     {13, "rho+"},  {7, "rho0"},      {6.3, "omega"},   {4.9, "eta"},
       {0.8, "eta'"},     {0.8, "f2"},       {7.2, "K+"},   {3.6, "KS"},      {3.6, "KL"},      {3.2, "K*+"},
       {3.2, "K*0"},      {0.7, "phi"},      {5.2, "p"},    {5.2, "n"},       {1, "Delta++"},   {1, "Delta+"},
       {1, "Delta0"},     {1, "Delta-"},     {2, "Lambda"}, {0.65, "Sigma+"}, {0.65, "Sigma0"}, {0.65, "Sigma-"},
       {0.25, "Sigma*+"}, {0.25, "Sigma*-"}, {0.25, "Xi0"}, {0.25, "Xi-"},    {0.02, "Omega-"}});
  const int pid = hadrons.draw(random);
  return random.sign() > 0 ? pid : antiparticle_of(pid);
}

void add_soft_hadron(SimulatedParticles& particles, double rapidity, double boost, double hardness, Random& random) {
  const int pid = draw_light_hadron(random);
  const double pt = draw_soft_pt(mass_of(pid), rapidity, hardness, random);
  const Vector3d momentum = momentum_from(pt, rapidity + boost, random.angle(), mass_of(pid));
  add_particle(particles, {.pid = pid, .momentum = momentum}, random);
}

SimulatedParticles soft_hadrons(double activity, Random& random) {
  const double hardness = hardness_at_mean_activity * std::pow(activity, hardness_power);
  SimulatedParticles particles;
  for (int count = random.poisson(activity * hadrons_per_collision); count > 0; --count) {
    add_soft_hadron(particles, draw_soft_rapidity(random), 0, hardness, random);
  }
  return particles;
}

void add_pairs(SimulatedParticles& particles, int quark, const HardSpectrum& spectrum, double mean, Random& random) {
  for (int count = random.poisson(mean); count > 0; --count) {
    const std::array pids{draw_heavy_hadron(quark, random), draw_heavy_hadron(-quark, random)};
    const auto momenta = spectrum.draw_pair(mass_of(pids[0]), random);
    for (int i = 0; i < 2; ++i) add_particle(particles, {.pid = pids[i], .momentum = momenta[i]}, random);
  }
}

void add_heavy_flavour(SimulatedParticles& particles, double activity, Random& random) {
  static const WeightedChoice<int> charmonium = choice_of({{90, "J/psi"}, {10, "psi(2S)"}});
  const auto add_alone = [&](int pid, const HardSpectrum& spectrum) {
    add_particle(particles, {.pid = pid, .momentum = spectrum.draw(mass_of(pid), random)}, random);
  };
  add_pairs(particles, charm, charm_spectrum, activity * charm_pairs, random);
  add_pairs(particles, beauty, beauty_spectrum, activity * beauty_pairs, random);
  if (random.chance(activity * charmonia)) add_alone(charmonium.draw(random), charmonium_spectrum);
  if (random.chance(activity * bottomonia)) add_alone(pid_named("Upsilon"), bottomonium_spectrum);
}

}  // namespace

int draw_heavy_hadron(int quark, Random& random) {
  static const WeightedChoice<int> with_charm =
      choice_of({{17, "D0"}, {11, "D+"}, {21, "D*0"}, {21, "D*+"}, {3, "Ds+"}, {7, "Ds*+"}, {20, "Lambda_c+"}});
  static const WeightedChoice<int> with_beauty = choice_of({{35, "B0~"}, {35, "B-"}, {9, "Bs0~"}, {21, "Lambda_b0"}});
  const int pid = (std::abs(quark) == charm ? with_charm : with_beauty).draw(random);
  return quark > 0 ? pid : -pid;
}

SimulatedParticles minimum_bias_collision(Random& random) {
  if (!random.chance(inelastic_share)) return {};
  const double activity = random.gamma(activity_shape) / activity_shape;
  SimulatedParticles particles = soft_hadrons(activity, random);
  add_heavy_flavour(particles, activity, random);
  return particles;
}

SimulatedParticles underlying_event(Random& random) {
  // Weighting a gamma distribution by its variable raises the shape by one.
  return soft_hadrons(random.gamma(activity_shape + 1) / activity_shape, random);
}

SimulatedParticles gas_collision(Random& random) {
  const double activity = random.gamma(activity_shape) / activity_shape;
  SimulatedParticles particles;
  for (int count = random.poisson(activity * hadrons_per_gas_collision); count > 0; --count) {
    const double rapidity = std::fmod(random.normal(gas_rapidity_width), gas_rapidity);
    add_soft_hadron(particles, rapidity, gas_rapidity, gas_hardness, random);
  }
  return particles;
}

}  // namespace winnow
