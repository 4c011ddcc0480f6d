#include "input/generator/particle_data.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <limits>

namespace winnow {
namespace {

using pdg::stable;

/// The Particle Data Group's figures, less what is too small or too large to matter in the detector.
constexpr ParticleData simulated(int pid, std::string_view name, std::string_view antiparticle_name,
                                 double max_width = std::numeric_limits<double>::max()) {
  constexpr double min_width = 3;            // MeV; the φ has a line shape, and the D*0 has none
  constexpr double min_decay_length = 1e-3;  // mm; the Λc flies, and the π0 does not
  constexpr double max_decay_length = 1e9;   // mm; the muon decays, and the neutron does not
  const pdg::Particle particle = pdg::particle_with(pid);
  const double width = particle.width < min_width ? 0 : std::min(particle.width, max_width);
  double decay_length = particle.decay_length < min_decay_length ? 0 : particle.decay_length;
  if (decay_length > max_decay_length) decay_length = stable;
  return {pid, name, antiparticle_name, particle.mass, width, decay_length};
}

// The widths of the a1 and f2 are cut, since our line shape lacks the falling form factor that keeps their tails short.
constexpr double f2_width = 150;  // MeV
constexpr double a1_width = 250;  // MeV

constexpr auto table = std::to_array<ParticleData>({
    simulated(11, "e-", "e+"),
    simulated(12, "nu_e", "nu_e~"),
    simulated(13, "mu-", "mu+"),
    simulated(14, "nu_mu", "nu_mu~"),
    simulated(15, "tau-", "tau+"),
    simulated(16, "nu_tau", "nu_tau~"),
    simulated(22, "gamma", ""),
    simulated(23, "Z0", ""),

    simulated(111, "pi0", ""),
    simulated(211, "pi+", "pi-"),
    simulated(221, "eta", ""),
    simulated(331, "eta'", ""),
    simulated(113, "rho0", ""),
    simulated(213, "rho+", "rho-"),
    simulated(223, "omega", ""),
    simulated(333, "phi", ""),
    simulated(225, "f2", "", f2_width),
    simulated(20113, "a1_0", "", a1_width),
    simulated(20213, "a1+", "a1-", a1_width),

    simulated(130, "KL", ""),
    simulated(310, "KS", ""),
    simulated(311, "K0", "K0~"),
    simulated(321, "K+", "K-"),
    simulated(313, "K*0", "K*0~"),
    simulated(323, "K*+", "K*-"),

    simulated(2212, "p", "p~"),
    simulated(2112, "n", "n~"),
    simulated(2224, "Delta++", "Delta++~"),
    simulated(2214, "Delta+", "Delta+~"),
    simulated(2114, "Delta0", "Delta0~"),
    simulated(1114, "Delta-", "Delta-~"),
    simulated(3122, "Lambda", "Lambda~"),
    simulated(3222, "Sigma+", "Sigma+~"),
    simulated(3212, "Sigma0", "Sigma0~"),
    simulated(3112, "Sigma-", "Sigma-~"),
    simulated(3224, "Sigma*+", "Sigma*+~"),
    simulated(3114, "Sigma*-", "Sigma*-~"),
    simulated(3322, "Xi0", "Xi0~"),
    simulated(3312, "Xi-", "Xi-~"),
    simulated(3334, "Omega-", "Omega-~"),

    simulated(411, "D+", "D-"),
    simulated(421, "D0", "D0~"),
    simulated(431, "Ds+", "Ds-"),
    simulated(413, "D*+", "D*-"),
    simulated(423, "D*0", "D*0~"),
    simulated(433, "Ds*+", "Ds*-"),
    simulated(4122, "Lambda_c+", "Lambda_c-"),
    simulated(443, "J/psi", ""),
    simulated(100443, "psi(2S)", ""),

    simulated(511, "B0", "B0~"),
    simulated(521, "B+", "B-"),
    simulated(531, "Bs0", "Bs0~"),
    simulated(5122, "Lambda_b0", "Lambda_b0~"),
    simulated(553, "Upsilon", ""),
});

/// The digits of a hadron's code, which name its quarks from the heaviest on. A meson's first is 0.
constexpr std::array<int, 3> quarks_of(int code) { return {code / 1000 % 10, code / 100 % 10, code / 10 % 10}; }

constexpr int first_nucleus = 1'000'000'000;
constexpr int protons_in_nucleus(int code) { return code / 10'000 % 1000; }
constexpr int nucleons_in_nucleus(int code) { return code / 10 % 1000; }

/// The code of the particle rather than the antiparticle. The lowest integer, which has no negative, gives 0.
int code_of(int pid) { return pid == std::numeric_limits<int>::min() ? 0 : std::abs(pid); }

// The transport looks up every particle, so the table is hashed.
constexpr int slot_count = 509;
constexpr std::int8_t empty_slot = -1;
constexpr auto row_in_slot = [] {
  std::array<std::int8_t, slot_count> rows{};
  rows.fill(empty_slot);
  for (std::int8_t row = 0; const ParticleData& data : table) {
    int slot = data.pid % slot_count;
    while (rows[slot] != empty_slot) slot = (slot + 1) % slot_count;
    rows[slot] = row++;
  }
  return rows;
}();

// The codes of a user's own particles end in the size of their charge.
constexpr int first_own_pid = 9'950'000;
constexpr int own_pid_step = 10;
constexpr bool is_own(int pid) {
  return pid / 10'000 == first_own_pid / 10'000 || pid / 10'000 == -first_own_pid / 10'000;
}

int hadron_charge(int code) {
  const auto thirds = [](int quark) { return quark % 2 == 0 ? 2 : -1; };
  const auto [first, second, third] = quarks_of(code);
  if (first != 0) return (thirds(first) + thirds(second) + thirds(third)) / 3;
  // In a meson with a positive code, the heavier quark is the positive one of its flavour.
  return (second % 2 == 0 ? 1 : -1) * (thirds(second) - thirds(third)) / 3;
}

bool has_quark(int pid, int quark) {
  const auto [first, second, third] = quarks_of(code_of(pid));
  return is_hadron(pid) && (first == quark || second == quark || third == quark);
}

}  // namespace

const ParticleData* find_particle_data(int pid) {
  const int code = code_of(pid);
  for (int slot = code % slot_count; row_in_slot[slot] != empty_slot; slot = (slot + 1) % slot_count) {
    const ParticleData& data = table[row_in_slot[slot]];
    if (data.pid == code) return &data;
  }
  return nullptr;
}

std::optional<ParticleData> any_particle_data(int pid) {
  if (const ParticleData* const data = find_particle_data(pid)) return *data;
  const pdg::Particle* const known = pdg::find(pid);
  if (known == nullptr) return std::nullopt;
  return simulated(known->pid, known->name, known->antiparticle_name);
}

std::optional<int> find_pid(std::string_view name) {
  for (const ParticleData& data : table) {
    if (name == data.name) return data.pid;
    if (name == data.antiparticle_name && !name.empty()) return -data.pid;
  }
  return std::nullopt;
}

int own_pid(int number, int charge) {
  return (charge < 0 ? -1 : 1) * (first_own_pid + own_pid_step * number + std::abs(charge));
}

double mass_of(int pid) {
  constexpr double bound_nucleon_mass = 931.494;
  constexpr std::array<double, 10> constituent_mass{0, 330, 330, 500, 1600, 4950};

  if (const ParticleData* data = find_particle_data(pid)) return data->mass;
  if (is_nucleus(pid)) return nucleons_in_nucleus(code_of(pid)) * bound_nucleon_mass;
  if (const pdg::Particle* const known = pdg::find(pid)) return known->mass;
  if (!is_hadron(pid)) return 0;
  double mass = 0;
  for (const int quark : quarks_of(code_of(pid))) mass += constituent_mass[quark];
  return mass;
}

int charge_of(int pid) {
  constexpr int w_boson = 24;

  const int code = code_of(pid);
  const int sign = pid < 0 ? -1 : 1;
  if (code == pdg::electron || code == pdg::muon || code == pdg::tau) return -sign;
  if (code == w_boson) return sign;
  if (is_nucleus(pid)) return sign * protons_in_nucleus(code);
  if (is_own(pid)) return sign * (code % own_pid_step);
  return is_hadron(pid) ? sign * hadron_charge(code) : 0;
}

double decay_length_of(int pid) {
  const ParticleData* data = find_particle_data(pid);
  return data != nullptr ? data->decay_length : stable;
}

int antiparticle_of(int pid) {
  if (is_own(pid)) return charge_of(pid) == 0 ? pid : -pid;
  const std::optional<ParticleData> data = any_particle_data(pid);
  return data && data->antiparticle_name.empty() ? pid : -pid;
}

bool is_neutrino(int pid) {
  const int code = code_of(pid);
  return code == 12 || code == 14 || code == 16;
}

bool is_nucleus(int pid) { return code_of(pid) >= first_nucleus; }

bool is_hadron(int pid) {
  constexpr int first_exotic = 1'000'000;
  const int code = code_of(pid);
  // Codes of the form 90nnnnn are further mesons, such as the f0(980).
  const bool is_exotic = code >= first_exotic && code / 100'000 != 90;
  const auto [first, second, third] = quarks_of(code);
  return !is_exotic && second != 0 && third != 0;
}

bool has_beauty(int pid) { return has_quark(pid, 5); }

bool has_charm(int pid) { return has_quark(pid, 4); }

int open_heavy_quark(int pid) {
  const int quark = has_beauty(pid) ? 5 : has_charm(pid) ? 4 : 0;
  const auto [first, second, third] = quarks_of(code_of(pid));
  const bool is_meson = first == 0;
  if (is_meson && second == third) return 0;
  // A B meson with a positive code has the antiquark.
  return (pid < 0) != (is_meson && quark == 5) ? -quark : quark;
}

}  // namespace winnow
