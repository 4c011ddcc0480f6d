#include "input/generator/particle_data.h"

#include <array>
#include <cstdint>
#include <cstdlib>
#include <limits>

namespace winnow {
namespace {

constexpr double stable = std::numeric_limits<double>::infinity();

// The Particle Data Group's figures, rounded. The widths of the a1 and f2 are cut, since our line shape lacks the
// falling form factor that keeps their tails short.
constexpr auto table = std::to_array<ParticleData>({
    {11, "e-", "e+", 0.510999, 0, stable},
    {12, "nu_e", "nu_e~", 0, 0, stable},
    {13, "mu-", "mu+", 105.6584, 0, 658'638},
    {14, "nu_mu", "nu_mu~", 0, 0, stable},
    {15, "tau-", "tau+", 1776.86, 0, 0.08703},
    {16, "nu_tau", "nu_tau~", 0, 0, stable},
    {22, "gamma", "", 0, 0, stable},
    {23, "Z0", "", 91'187.6, 2495.2, 0},

    {111, "pi0", "", 134.9768, 0, 0},
    {211, "pi+", "pi-", 139.5704, 0, 7804.5},
    {221, "eta", "", 547.862, 0, 0},
    {331, "eta'", "", 957.78, 0, 0},
    {113, "rho0", "", 775.26, 147.4, 0},
    {213, "rho+", "rho-", 775.11, 149.1, 0},
    {223, "omega", "", 782.66, 8.68, 0},
    {333, "phi", "", 1019.461, 4.249, 0},
    {225, "f2", "", 1275.4, 150, 0},
    {20113, "a1_0", "", 1230, 250, 0},
    {20213, "a1+", "a1-", 1230, 250, 0},

    {130, "KL", "", 497.611, 0, 15'340},
    {310, "KS", "", 497.611, 0, 26.844},
    {311, "K0", "K0~", 497.611, 0, 0},
    {321, "K+", "K-", 493.677, 0, 3711},
    {313, "K*0", "K*0~", 895.55, 47.3, 0},
    {323, "K*+", "K*-", 891.67, 51.4, 0},

    {2212, "p", "p~", 938.2721, 0, stable},
    {2112, "n", "n~", 939.5654, 0, stable},
    {2224, "Delta++", "Delta++~", 1232, 117, 0},
    {2214, "Delta+", "Delta+~", 1232, 117, 0},
    {2114, "Delta0", "Delta0~", 1232, 117, 0},
    {1114, "Delta-", "Delta-~", 1232, 117, 0},
    {3122, "Lambda", "Lambda~", 1115.683, 0, 78.9},
    {3222, "Sigma+", "Sigma+~", 1189.37, 0, 24.04},
    {3212, "Sigma0", "Sigma0~", 1192.642, 0, 0},
    {3112, "Sigma-", "Sigma-~", 1197.449, 0, 44.34},
    {3224, "Sigma*+", "Sigma*+~", 1382.8, 36.2, 0},
    {3114, "Sigma*-", "Sigma*-~", 1387.2, 39.4, 0},
    {3322, "Xi0", "Xi0~", 1314.86, 0, 87.1},
    {3312, "Xi-", "Xi-~", 1321.71, 0, 49.1},
    {3334, "Omega-", "Omega-~", 1672.45, 0, 24.61},

    {411, "D+", "D-", 1869.66, 0, 0.3098},
    {421, "D0", "D0~", 1864.84, 0, 0.1230},
    {431, "Ds+", "Ds-", 1968.35, 0, 0.1503},
    {413, "D*+", "D*-", 2010.26, 0, 0},
    {423, "D*0", "D*0~", 2006.85, 0, 0},
    {433, "Ds*+", "Ds*-", 2112.2, 0, 0},
    {4122, "Lambda_c+", "Lambda_c-", 2286.46, 0, 0.0607},
    {443, "J/psi", "", 3096.9, 0, 0},
    {100443, "psi(2S)", "", 3686.1, 0, 0},

    {511, "B0", "B0~", 5279.66, 0, 0.4554},
    {521, "B+", "B-", 5279.34, 0, 0.4911},
    {531, "Bs0", "Bs0~", 5366.92, 0, 0.4557},
    {5122, "Lambda_b0", "Lambda_b0~", 5619.6, 0, 0.4410},
    {553, "Upsilon", "", 9460.4, 0, 0},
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

std::optional<int> find_pid(std::string_view name) {
  for (const ParticleData& data : table) {
    if (name == data.name) return data.pid;
    if (name == data.antiparticle_name && !name.empty()) return -data.pid;
  }
  return std::nullopt;
}

double mass_of(int pid) {
  constexpr double bound_nucleon_mass = 931.494;
  constexpr std::array<double, 10> constituent_mass{0, 330, 330, 500, 1600, 4950};

  if (const ParticleData* data = find_particle_data(pid)) return data->mass;
  if (is_nucleus(pid)) return nucleons_in_nucleus(code_of(pid)) * bound_nucleon_mass;
  if (!is_hadron(pid)) return 0;
  double mass = 0;
  for (const int quark : quarks_of(code_of(pid))) mass += constituent_mass[quark];
  return mass;
}

int charge_of(int pid) {
  constexpr int tau = 15;
  constexpr int w_boson = 24;

  const int code = code_of(pid);
  const int sign = pid < 0 ? -1 : 1;
  if (code == pdg::electron || code == pdg::muon || code == tau) return -sign;
  if (code == w_boson) return sign;
  if (is_nucleus(pid)) return sign * protons_in_nucleus(code);
  return is_hadron(pid) ? sign * hadron_charge(code) : 0;
}

double decay_length_of(int pid) {
  const ParticleData* data = find_particle_data(pid);
  return data != nullptr ? data->decay_length : stable;
}

int antiparticle_of(int pid) {
  const ParticleData* data = find_particle_data(pid);
  return data != nullptr && data->antiparticle_name.empty() ? pid : -pid;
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

}  // namespace winnow
