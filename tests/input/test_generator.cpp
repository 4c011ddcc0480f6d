#include <algorithm>

#include "input/generator/decay_channels.h"
#include "input/generator/decay_table.h"
#include "input/generator/decays.h"
#include "input/generator/four_vector.h"
#include "input/generator/particle_data.h"
#include "input/generator/signals.h"
#include "tests/support/catch.h"

namespace winnow::testing {
namespace {

/// Over the particles that have not decayed.
std::pair<FourVector, int> total_and_charge(const SimulatedParticles& particles) {
  FourVector total{};
  int charge = 0;
  for (const SimulatedParticle& particle : particles) {
    if (particle.has_decayed) continue;
    total = total + FourVector::on_shell(particle.momentum, mass_of(particle.pid));
    charge += charge_of(particle.pid);
  }
  return {total, charge};
}

TEST_CASE("the simulation leaves out the widths and flights that do not matter") {
  const auto width_of = [](const char* name) { return find_particle_data(pid_named(name))->width; };
  CHECK(width_of("phi") == Approx(4.25).epsilon(0.01));
  CHECK(width_of("D*0") == 0);
  CHECK(width_of("a1+") == 250);
  CHECK(decay_length_of(pdg::pi_zero) == 0);
  CHECK(decay_length_of(pid_named("Lambda_c+")) == Approx(0.061).epsilon(0.01));
  CHECK(decay_length_of(pdg::muon) == Approx(658'638));
  CHECK(std::isinf(decay_length_of(pdg::neutron)));
}

TEST_CASE("kernels give a track the same mass as lines do") {
  CHECK(pdg::track_mass(pdg::electron) == 0.511F);
  CHECK(pdg::track_mass(pdg::muon) == 105.658F);
  CHECK(pdg::track_mass(pdg::pion) == 139.570F);
  CHECK(pdg::track_mass(pdg::kaon) == 493.677F);
}

TEST_CASE("every decay channel keeps the charge") {
  for (const DecayChannels& entry : decay_channels()) {
    if (entry.parent.starts_with('<')) continue;
    INFO(entry.parent);
    const int pid = pid_named(entry.parent);
    CHECK(std::ranges::all_of(channels_of(pid).items(), [&](const DecayChannel& channel) {
      int charge = 0;
      for (const int daughter : channel.daughters) charge += charge_of(daughter);
      return charge == charge_of(pid);
    }));
  }
}

TEST_CASE("a chain of decays keeps energy, momentum and charge, and a B flies its lifetime") {
  const int pid = pid_named(GENERATE("B+", "B0~", "Lambda_b0", "Ds+", "tau-"));
  Random random(1);
  constexpr int trials = 400;
  double flight = 0;
  for (int trial = 0; trial < trials; ++trial) {
    SimulatedParticles particles;
    add_particle(particles, {.pid = pid, .momentum = {0, 0, mass_of(pid)}}, random);
    const auto [total, charge] = total_and_charge(particles);
    REQUIRE(total.mass() == Approx(mass_of(pid)).epsilon(1e-5));
    REQUIRE(total.p.z == Approx(mass_of(pid)).epsilon(1e-5));
    REQUIRE(charge == charge_of(pid));
    flight += particles[1].origin.z / trials;
  }
  CHECK(flight == Approx(decay_length_of(pid)).epsilon(0.2));
}

TEST_CASE("a signal's final particles add up to its head") {
  Random random(1);
  for (const NamedProcess& signal : named_processes()) {
    SimulatedParticles particles = generate_signal(DecayDescriptor(signal.descriptor), random);
    std::erase_if(particles, [](const SimulatedParticle& particle) { return !particle.is_signal; });
    const auto [total, charge] = total_and_charge(particles);
    CHECK(total.mass() == Approx(mass_of(particles[0].pid)).epsilon(signal.name == "z2mumu" ? 0.12 : 1e-5));
    CHECK(charge == charge_of(particles[0].pid));
  }
}

TEST_CASE("a descriptor's resonances have their widths, and cc gives both charges") {
  const DecayDescriptor decay("[B+ -> (rho(770)0 -> pi+ pi-) K+]cc");
  Random random(1);
  constexpr int trials = 600;
  int positive = 0;
  std::vector<double> masses;
  for (int trial = 0; trial < trials; ++trial) {
    SimulatedParticles particles = generate_signal(decay, random);
    std::erase_if(particles, [](const SimulatedParticle& particle) { return !particle.is_signal; });
    REQUIRE(total_and_charge(particles).first.mass() == Approx(mass_of(521)).epsilon(1e-5));
    positive += particles[0].pid > 0 ? 1 : 0;
    std::erase_if(particles, [](const SimulatedParticle& particle) { return std::abs(particle.pid) != pdg::pion; });
    masses.push_back(total_and_charge(particles).first.mass());
  }
  CHECK(positive == Approx(trials / 2).margin(50));
  std::ranges::sort(masses);
  CHECK(masses[trials / 2] == Approx(775).margin(20));
  CHECK(masses[3 * trials / 4] - masses[trials / 4] == Approx(140).margin(35));
}

TEST_CASE("the distributions have their means and variances") {
  Random random(1);
  const auto check = [](auto draw, double mean, double variance) {
    constexpr int draws = 40'000;
    double sum = 0;
    double squares = 0;
    for (int i = 0; i < draws; ++i) {
      const double apart = draw() - mean;
      sum += apart;
      squares += apart * apart;
    }
    CHECK(std::abs(sum) < 4 * std::sqrt(variance * draws));
    CHECK(squares / draws == Approx(variance).epsilon(0.1));
  };
  check([&] { return random.uniform(); }, 0.5, 1. / 12);
  check([&] { return random.normal(2); }, 0, 4);
  check([&] { return random.exponential(3); }, 3, 9);
  check([&] { return random.gamma(1.6); }, 1.6, 1.6);
  for (const double mean : {0.05, 7.6, 300.}) check([&] { return random.poisson(mean); }, mean, mean);
}

}  // namespace
}  // namespace winnow::testing
