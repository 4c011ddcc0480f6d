#include "input/generator/signals.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "device/event_model/units.h"
#include "host/system/usage_error.h"
#include "input/generator/collisions.h"
#include "input/generator/decay_kinematics.h"
#include "input/generator/decays.h"
#include "input/generator/particle_data.h"
#include "input/generator/production.h"

namespace winnow {
namespace {

constexpr auto table = std::to_array<NamedProcess>({
    {"b2kstmumu", "[B0 -> (K*(892)0 -> K+ pi-) mu+ mu-]cc"},
    {"b2kstee", "[B0 -> (K*(892)0 -> K+ pi-) e+ e-]cc"},
    {"b2kstgamma", "[B0 -> (K*(892)0 -> K+ pi-) gamma]cc"},
    {"bs2phiphi", "[B_s0 -> (phi(1020) -> K+ K-) (phi(1020) -> K+ K-)]cc"},
    {"b2jpsik", "[B+ -> (J/psi(1S) -> mu+ mu-) K+]cc"},
    {"b2jpsieek", "[B+ -> (J/psi(1S) -> e+ e-) K+]cc"},
    {"d2kpi", "[D0 -> K- pi+]cc"},
    {"ds2kkpi", "[D_s+ -> (phi(1020) -> K+ K-) pi+]cc"},
    {"z2mumu", "Z0 -> mu+ mu-"},
    {"ks2pipi", "KS0 -> pi+ pi-"},
    {"lambda2ppi", "[Lambda0 -> p+ pi-]cc"},
});

constexpr double min_polar_angle = 10 * mrad;
constexpr double largest_polar_angle = 400 * mrad;
constexpr double last_decay_z = 2300 * mm;
constexpr int max_tries = 200'000;

bool is_charged_lepton(int pid) { return !is_hadron(pid) && std::abs(pid) <= pdg::tau && charge_of(pid) != 0; }

/// By phase space, or by V − A if the decay is semileptonic.
std::vector<FourVector> share_energy(const DescribedParticle& parent, double mass, const std::vector<double>& masses,
                                     Random& random) {
  const auto place_of = [&](int daughter) {
    const int pid = parent.daughters[daughter].pid;
    return is_neutrino(pid) ? 2 : is_charged_lepton(pid) ? 1 : 0;
  };
  std::vector<int> order(masses.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, place_of);
  std::vector<double> sorted(masses.size());
  std::ranges::transform(order, sorted.begin(), [&](int daughter) { return masses[daughter]; });
  std::vector<FourVector> shares(masses.size());
  if (order.size() > 2 && place_of(order.back()) == 2 && place_of(order[order.size() - 2]) == 1) {
    share_semileptonically(mass, !has_beauty(parent.pid) && is_hadron(parent.pid), sorted, shares, random);
  } else {
    share_by_phase_space(mass, sorted, shares, random);
  }
  std::vector<FourVector> momenta(masses.size());
  for (std::size_t place = 0; place < order.size(); ++place) momenta[order[place]] = shares[place];
  return momenta;
}

bool is_in_acceptance(const SimulatedParticle& particle) {
  const double angle = std::atan2(particle.momentum.radius(), particle.momentum.z);
  return is_neutrino(particle.pid) ||
         (angle > min_polar_angle && angle < largest_polar_angle && particle.origin.z < last_decay_z);
}

/// Decays what the descriptor leaves open, down to what lives long enough to cross the detector. All of it is signal.
void decay_freely(SimulatedParticles& particles, double mass, Random& random) {
  constexpr double longest_decay_length = 100 * mm;
  const int first = static_cast<int>(particles.size()) - 1;
  for (int index = first; index < std::ssize(particles); ++index) {
    particles[index].is_signal = true;
    const SimulatedParticle particle = particles[index];
    if (particle.has_decayed || decay_length_of(particle.pid) > longest_decay_length) continue;
    const double own_mass = index == first ? mass : mass_of(particle.pid);
    decay(particles, index, draw_decay_point(particle, own_mass, random), particle.momentum, own_mass, random);
  }
}

/// Appends `particle` and its descendants. Gives up, and returns false, if they are too heavy or miss the detector.
bool grow(SimulatedParticles& particles, const DescribedParticle& described, SimulatedParticle particle, double mass,
          Random& random) {
  const int index = static_cast<int>(particles.size());
  const bool is_unseen = described.daughters.empty() && find_particle_data(described.pid) == nullptr;
  particle.is_signal = true;
  particle.has_decayed = is_unseen || !described.daughters.empty();
  particles.push_back(particle);
  if (is_unseen) return true;
  if (described.daughters.empty()) {
    if (!is_in_acceptance(particle)) return false;
    decay_freely(particles, mass, random);
    return true;
  }

  std::vector<double> masses;
  masses.reserve(described.daughters.size());
  for (const DescribedParticle& daughter : described.daughters) masses.push_back(daughter.shape.draw(random));
  if (std::reduce(masses.begin(), masses.end()) >= mass) return false;
  const std::vector<FourVector> momenta = share_energy(described, mass, masses, random);
  const Vector3d point = particle.origin + random.exponential(described.decay_length) / mass * particle.momentum;
  const FourVector parent = FourVector::on_shell(particle.momentum, mass);
  for (std::size_t i = 0; i < masses.size(); ++i) {
    const DescribedParticle& daughter = described.daughters[i];
    if (!grow(particles, daughter, {daughter.pid, point, momenta[i].boosted(parent, mass).p, index}, masses[i], random))
      return false;
  }
  return true;
}

/// How a signal's parent comes out of its collision.
struct Production {
  Vector3d momentum;
  /// The quark of the other hadron of its pair, or 0 if it has none.
  int other_quark = 0;
  Vector3d other_momentum;
};

Production draw_production(int pid, double mass, Random& random) {
  constexpr double lightest_boson = 20 * GeV;
  constexpr double heaviest_soft = 2 * GeV;
  const int quark = open_heavy_quark(pid);
  if (quark != 0) {
    const auto pair = (has_beauty(pid) ? beauty_spectrum : charm_spectrum).draw_pair(mass, random);
    return {pair[0], -quark, pair[1]};
  }
  if (mass > lightest_boson) return {z_spectrum.draw(mass, random)};
  if (mass > heaviest_soft)
    return {(mass > 2 * heaviest_soft + GeV ? bottomonium_spectrum : charmonium_spectrum).draw(mass, random)};
  const double rapidity = draw_soft_rapidity(random);
  const double pt = draw_soft_pt(mass, rapidity, 1, random);
  return {momentum_from(pt, rapidity, random.angle(), mass)};
}

void add_other_hadron(SimulatedParticles& particles, const Production& production, Random& random) {
  if (production.other_quark == 0) return;
  const int pid = draw_heavy_hadron(production.other_quark, random);
  add_particle(particles, {.pid = pid, .momentum = production.other_momentum}, random);
}

/// Most τ leptons at the LHC come from Ds → τν.
DescribedParticle parent_of_tau(const DescribedParticle& tau) {
  const int sign = tau.pid < 0 ? 1 : -1;
  DescribedParticle parent = DecayDescriptor(sign > 0 ? "D_s+ -> tau+ nu_tau" : "D_s- -> tau- nu_tau~").head;
  parent.daughters[0] = tau;
  return parent;
}

/// Empty if none of `max_tries` decays is accepted.
SimulatedParticles try_signal(const DecayDescriptor& decay, Random& random) {
  const bool is_tau = std::abs(decay.head.pid) == pdg::tau;
  const DescribedParticle head = is_tau ? parent_of_tau(decay.head) : decay.head;
  SimulatedParticles particles;
  for (int attempt = 0; attempt < max_tries; ++attempt, particles.clear()) {
    const double mass = head.shape.draw(random);
    const Production production = draw_production(head.pid, mass, random);
    if (!grow(particles, head, {.pid = head.pid, .momentum = production.momentum}, mass, random)) continue;
    if (is_tau) particles.front().is_signal = particles.back().is_signal = false;
    add_other_hadron(particles, production, random);
    if (decay.has_conjugate && random.sign() < 0) {
      for (SimulatedParticle& particle : particles) particle.pid = antiparticle_of(particle.pid);
    }
    break;
  }
  return particles;
}

double mass_in(const RecordedParticle& particle) { return FourVector{particle.energy, particle.momentum}.mass(); }

}  // namespace

std::span<const NamedProcess> named_processes() { return table; }

SimulatedParticles generate_signal(const DecayDescriptor& decay, Random& random) {
  while (true) {
    if (SimulatedParticles particles = try_signal(decay, random); !particles.empty()) return particles;
  }
}

void check_acceptance(const DecayDescriptor& decay) {
  Random random(1);
  if (!try_signal(decay, random).empty()) return;
  throw UsageError(fmt::format("none of {} such decays had all its particles in the detector's acceptance", max_tries));
}

SimulatedParticles place_signal(const RecordedParticles& recorded, Random& random) {
  constexpr double at_rest = 1 * MeV;
  const auto weight = [](const RecordedParticle& particle) { return particle.has_decayed ? mass_in(particle) : 0; };
  const auto head = std::ranges::max_element(recorded, {}, weight);
  if (head == recorded.end() || weight(*head) == 0)
    throw std::runtime_error("an event of the signal's file has no decay");

  SimulatedParticles particles(recorded.begin(), recorded.end());
  particles[head - recorded.begin()].is_signal = true;
  for (SimulatedParticle& particle : particles)
    particle.is_signal |= particle.mother != SimulatedParticle::no_mother && particles[particle.mother].is_signal;
  if (head->momentum.length() > at_rest) return particles;

  const double mass = mass_in(*head);
  const auto is_accepted = [](const SimulatedParticle& it) {
    return !it.is_signal || it.has_decayed || is_in_acceptance(it);
  };
  // A decay with a very soft photon may never be accepted, and then stays as the last try leaves it.
  Production production;
  for (int attempt = 0; attempt == 0 || (attempt < max_tries / 100 && !std::ranges::all_of(particles, is_accepted));
       ++attempt) {
    production = draw_production(head->pid, mass, random);
    const FourVector parent = FourVector::on_shell(production.momentum, mass);
    for (auto at_rest_particle = recorded.begin(); SimulatedParticle & particle : particles) {
      const RecordedParticle& before = *at_rest_particle++;
      if (!particle.is_signal) continue;
      particle.momentum = FourVector{before.energy, before.momentum}.boosted(parent, mass).p;
      particle.origin = FourVector{before.time - head->time, before.origin - head->origin}.boosted(parent, mass).p;
    }
  }
  add_other_hadron(particles, production, random);
  return particles;
}

}  // namespace winnow
