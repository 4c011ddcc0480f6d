#include "input/generator/signals.h"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <sstream>
#include <string>

#include "device/event_model/units.h"
#include "input/generator/collisions.h"
#include "input/generator/decay_kinematics.h"
#include "input/generator/decay_table.h"
#include "input/generator/decays.h"
#include "input/generator/particle_data.h"
#include "input/generator/production.h"

namespace winnow {
namespace {

constexpr auto table = std::to_array<Signal>({
    {"b2kstmumu", Production::beauty, "B0 K*0 mu+ mu-; K*0 K+ pi-"},
    {"b2kstee", Production::beauty, "B0 K*0 e+ e-; K*0 K+ pi-"},
    {"b2kstgamma", Production::beauty, "B0 K*0 gamma; K*0 K+ pi-"},
    {"bs2phiphi", Production::beauty, "Bs0 phi phi; phi K+ K-"},
    {"b2jpsik", Production::beauty, "B+ J/psi K+; J/psi mu+ mu-"},
    {"b2jpsieek", Production::beauty, "B+ J/psi K+; J/psi e+ e-"},
    {"d2kpi", Production::charm, "D0 K- pi+"},
    {"ds2kkpi", Production::charm, "Ds+ phi pi+; phi K+ K-"},
    {"z2mumu", Production::z_boson, "Z0 mu+ mu-"},
    {"ks2pipi", Production::strange, "KS pi+ pi-"},
    {"lambda2ppi", Production::strange, "Lambda p pi-"},
});

constexpr double min_polar_angle = 10 * mrad;
constexpr double largest_polar_angle = 400 * mrad;
constexpr double last_decay_z = 2300 * mm;

struct DecayTree {
  explicit DecayTree(std::string_view text) {
    std::istringstream steps{std::string(text)};
    for (std::string step; std::getline(steps, step, ';');) {
      std::istringstream names(step);
      std::string name;
      names >> name;
      if (daughters.empty()) head = pid_named(name);
      for (std::vector<int>& list = daughters[pid_named(name)]; names >> name;) list.push_back(pid_named(name));
    }
  }

  /// Appends `particle` and its descendants.
  void grow(Particles& particles, SimulatedParticle particle, double mass, Random& random) const {
    const int index = static_cast<int>(particles.size());
    particle.is_signal = true;
    particle.has_decayed = daughters.contains(particle.pid);
    particles.push_back(particle);
    if (!particle.has_decayed) return;

    const std::vector<int>& pids = daughters.at(particle.pid);
    std::vector<double> masses(pids.size());
    std::ranges::transform(pids, masses.begin(), [&](int pid) { return draw_mass(pid, random); });
    std::vector<FourVector> momenta(pids.size());
    share_by_phase_space(mass, masses, momenta, random);
    const Vector3d point = draw_decay_point(particle, mass, random);
    const FourVector parent = FourVector::on_shell(particle.momentum, mass);
    for (std::size_t i = 0; i < pids.size(); ++i) {
      grow(particles, {pids[i], point, momenta[i].boosted(parent, mass).p, index}, masses[i], random);
    }
  }

  int head = 0;
  std::map<int, std::vector<int>> daughters;
};

bool is_in_acceptance(const SimulatedParticle& particle) {
  const double angle = std::atan2(particle.momentum.radius(), particle.momentum.z);
  return particle.has_decayed ||
         (angle > min_polar_angle && angle < largest_polar_angle && particle.origin.z < last_decay_z);
}

/// The momenta of the signal's parent, and of the other hadron of its quark pair.
std::array<Vector3d, 2> draw_momenta(Production production, double mass, Random& random) {
  if (production == Production::beauty) return beauty_spectrum.draw_pair(mass, random);
  if (production == Production::charm) return charm_spectrum.draw_pair(mass, random);
  if (production == Production::z_boson) return {z_spectrum.draw(mass, random)};
  const double rapidity = draw_soft_rapidity(random);
  const double pt = draw_soft_pt(mass, rapidity, 1, random);
  return {momentum_from(pt, rapidity, random.angle(), mass)};
}

}  // namespace

std::span<const Signal> signals() { return table; }

Particles generate_signal(const Signal& signal, Random& random) {
  constexpr int beauty_quark = 5;
  constexpr int charm_antiquark = -4;
  const DecayTree tree(signal.steps);
  Particles particles;
  std::array<Vector3d, 2> momenta{};
  do {
    particles.clear();
    const double mass = draw_mass(tree.head, random);
    momenta = draw_momenta(signal.production, mass, random);
    tree.grow(particles, {.pid = tree.head, .momentum = momenta[0]}, mass, random);
  } while (!std::ranges::all_of(particles, is_in_acceptance));

  if (signal.production == Production::beauty || signal.production == Production::charm) {
    const int quark = signal.production == Production::beauty ? beauty_quark : charm_antiquark;
    add_particle(particles, {.pid = draw_heavy_hadron(quark, random), .momentum = momenta[1]}, random);
  }
  if (random.sign() < 0) {
    for (SimulatedParticle& particle : particles) particle.pid = antiparticle_of(particle.pid);
  }
  return particles;
}

}  // namespace winnow
