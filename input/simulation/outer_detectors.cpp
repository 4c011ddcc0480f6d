#include "input/simulation/outer_detectors.h"

#include <optional>

#include "host/geometry/read_ecal.h"
#include "host/geometry/read_muon.h"
#include "input/generator/decays.h"
#include "input/generator/particle_data.h"
#include "input/simulation/encoders/ecal_encoder.h"
#include "input/simulation/response/ecal_response.h"
#include "input/simulation/response/muon_response.h"
#include "input/simulation/transport/absorbers.h"

namespace winnow {
namespace {

/// Mesons go further between interactions than the nucleons for which an interaction length is defined.
constexpr double meson_free_path = 1.2;
/// A particle with a lower cosine to the beam misses the outer detectors.
constexpr double min_cosine = 0.3;

bool is_baryon_or_nucleus(int pid) { return std::abs(pid) % 10000 >= 1000 || is_nucleus(pid); }

/// What a hadron has for its shower besides its kinetic energy.
double energy_from_mass(int pid) {
  if (!is_baryon_or_nucleus(pid)) return mass_of(pid);
  return pid < 0 ? 2 * mass_of(pid) : 0;
}

/// Decides each particle's fate, and tells the detectors.
struct OuterFlight {
  Random& random;
  std::optional<EcalResponse> ecal;
  std::optional<MuonResponse> muon;

  void follow(const LeavingParticle& particle) {
    if (is_neutrino(particle.pid) || !(particle.momentum.z > min_cosine * particle.p())) return;
    const int kind = std::abs(particle.pid);
    if (kind == pdg::photon || kind == pdg::electron) {
      if (reaches_ecal(particle)) ecal->add_electromagnetic_shower(particle);
    } else if (kind == pdg::muon) {
      ionise(particle, INFINITY, INFINITY);
    } else if (is_hadron(particle.pid) || is_nucleus(particle.pid)) {
      follow_hadron(particle);
    }
  }

  bool reaches_ecal(const LeavingParticle& particle) const { return ecal && particle.position.z < ecal_absorber.z_end; }

  void follow_hadron(const LeavingParticle& hadron) {
    const double depth =
        depth_at(hadron.position.z) + random.exponential(is_baryon_or_nucleus(hadron.pid) ? 1 : meson_free_path);
    const double decay_z = hadron.position.z + random.exponential(1) * decay_length_of(hadron.pid) * hadron.momentum.z /
                                                   mass_of(hadron.pid);
    if (decay_z < z_at_depth(depth)) {
      ionise(hadron, depth_at(decay_z), decay_z);
      return follow_daughters(hadron, decay_z);
    }
    const double energy = ionise(hadron, depth, z_at_depth(depth)) + energy_from_mass(hadron.pid);
    if (reaches_ecal(hadron)) ecal->add_hadronic_shower(hadron, energy, depth);
    if (muon) muon->add_shower(hadron, energy, depth);
  }

  /// Adds a particle's track to the detectors, up to `depth` and `z`. Returns the kinetic energy that is left behind
  /// the ECAL.
  double ionise(const LeavingParticle& particle, double depth, double z) {
    const double mass = mass_of(particle.pid);
    const double kinetic_energy = std::hypot(particle.p(), mass) - mass;
    if (charge_of(particle.pid) == 0 || depth == 0) return kinetic_energy;
    if (muon) muon->add_track(particle, z);
    return kinetic_energy - (reaches_ecal(particle) ? ecal->add_track(particle, kinetic_energy, depth) : 0);
  }

  void follow_daughters(const LeavingParticle& mother, double z) {
    std::vector<SimulatedParticle> family{{.pid = mother.pid, .origin = mother.position, .momentum = mother.momentum}};
    decay(family, 0, mother.point_at(z), mother.momentum, mass_of(mother.pid), random);
    for (std::size_t i = 1; i < family.size(); ++i) {
      if (!family[i].has_decayed) follow({mother.index, family[i].pid, family[i].origin, family[i].momentum});
    }
  }
};

}  // namespace

struct OuterDetectors::Parts {
  std::optional<EcalGeometry> ecal;
  MuonGeometry muon;
  std::optional<MuonPads> pads;
};

OuterDetectors::OuterDetectors(const GeometryFiles& files) {
  auto parts = std::make_unique<Parts>();
  if (files.has("ecal_geometry.bin")) read_ecal(files.open("ecal_geometry.bin"), parts->ecal.emplace());
  if (files.has("muon_geometry.bin") || files.has("muon_tables.bin")) {
    const MuonTables tables = read_muon_tables(files.open("muon_tables.bin"));
    read_muon(files.open("muon_geometry.bin"), tables, parts->muon);
    parts->pads.emplace(tables, parts->muon);
  }
  parts_ = std::move(parts);
}

OuterDetectors::~OuterDetectors() = default;

std::vector<float> OuterDetectors::ecal_energies(std::span<const LeavingParticle> particles, Random& random) const {
  const EcalGeometry& geometry = parts_->ecal.value();
  std::vector<EcalLink> links;
  OuterFlight flight{.random = random};
  EcalResponse& ecal = flight.ecal.emplace(geometry, random, links);
  for (const LeavingParticle& particle : particles) flight.follow(particle);
  ecal.credit(none);
  std::vector<float> energies;
  for (const int adc : ecal.finish()) {
    energies.push_back(geometry.gain[energies.size()] * (static_cast<float>(adc) - geometry.pedestal));
  }
  return energies;
}

OuterLinks OuterDetectors::simulate(std::span<const LeavingParticle> particles, const ChannelFaults& muon_faults,
                                    Random& random, std::vector<OwnedBank>& banks) const {
  OuterLinks links;
  OuterFlight flight{.random = random};
  if (parts_->ecal) flight.ecal.emplace(*parts_->ecal, random, links.ecal);
  if (parts_->pads) flight.muon.emplace(*parts_->pads, muon_faults, random, links.muon);
  for (const LeavingParticle& particle : particles) {
    flight.follow(particle);
    if (flight.ecal) flight.ecal->credit(particle.index);
  }
  if (flight.ecal) encode_ecal(flight.ecal->finish(), *parts_->ecal, banks);
  if (flight.muon) encode_muon(flight.muon->finish(), parts_->muon, banks);
  return links;
}

}  // namespace winnow
