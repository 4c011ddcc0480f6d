#include "input/simulation/response/ecal_response.h"

#include <algorithm>

#include "device/event_model/units.h"
#include "input/generator/particle_data.h"
#include "input/simulation/transport/absorbers.h"

namespace winnow {
namespace {

// The resolution is stochastic_term / √(E / GeV) ⊕ constant_term.
constexpr double stochastic_term = 0.1;
constexpr double constant_term = 0.01;

/// The calibration is for showers, whose energy the scintillator samples less well than a track's.
constexpr double track_response = 1.35;
constexpr double track_spread = 0.15;
constexpr int points_on_track = 3;

// An electromagnetic shower is a core and, further back, a halo. Nine tenths lie within the Molière radius of 35 mm.
constexpr double critical_energy = 12 * MeV;
constexpr double core_share = 0.8;
constexpr double core_width = 8 * mm;
constexpr double halo_width = 28 * mm;
constexpr double core_depth = 0.5;  // radiation lengths behind the shower's maximum, as is `halo_depth`
constexpr double halo_depth = 4;
constexpr double depth_spread = 1.2;
constexpr double shower_length = 60 * mm;
constexpr double position_spread = 4 * mm;  // at 1 GeV
/// Below this energy a shower has too few particles for a profile, and goes into one cell.
constexpr double min_shower_energy = 30 * MeV;

// A hadronic shower is a few narrow clumps, from neutral pions and nuclear fragments, in a wide halo.
constexpr double fully_contained_share = 0.85;
constexpr double containment_length = 0.5;  // interaction lengths
constexpr double visible_spread = 0.35;
constexpr double largest_visible_share = 1.05;
constexpr double hadronic_halo_share = 0.3;
constexpr double hadronic_halo_width = 50 * mm;
constexpr int clumps = 4;
constexpr double clump_width = 12 * mm;
constexpr double clump_pt = 200 * MeV;
constexpr double widest_clump_spread = 120 * mm;
constexpr double clump_flight = 150 * mm;
/// Neutrons and what comes back from the HCAL land far from the axis.
constexpr double strays_at_one_gev = 2;
constexpr double stray_energy = 40 * MeV;
constexpr double stray_spread = 250 * mm;

}  // namespace

Vector3d EcalResponse::point_at(const LeavingParticle& particle, double share_of_thickness) const {
  const auto y = static_cast<float>(particle.point_at(geometry_.front.z_at_y0).y);
  return particle.point_at(
      std::lerp(geometry_.front.z(y), geometry_.back.z(y), std::clamp(share_of_thickness, 0., 1.)));
}

double EcalResponse::sampled(double energy) {
  const double variance = stochastic_term * stochastic_term * GeV * energy + std::pow(constant_term * energy, 2);
  // A log-normal stays positive where the resolution is poor.
  const double log_variance = std::log1p(variance / (energy * energy));
  return energy * std::exp(random_.normal(std::sqrt(log_variance)) - log_variance / 2);
}

double EcalResponse::add_track(const LeavingParticle& particle, double kinetic_energy, double depth) {
  const double full_loss = ecal_absorber.energy_loss * particle.p() / particle.momentum.z;
  const double lost = std::min(kinetic_energy, full_loss * std::min(depth / ecal_absorber.interaction_lengths, 1.));
  const double seen = track_response * lost * std::exp(random_.normal(track_spread));
  for (int point = 0; point < points_on_track; ++point) {
    cells_.deposit(point_at(particle, (point + 0.5) / points_on_track * lost / full_loss), seen / points_on_track);
  }
  return lost;
}

void EcalResponse::add_electromagnetic_shower(const LeavingParticle& particle) {
  const double energy = particle.p();
  const double seen = sampled(energy);
  if (energy < min_shower_energy) return cells_.deposit(point_at(particle, 0), seen);

  const double maximum =
      std::log(energy / critical_energy) + (particle.pid == pdg::photon ? 0.5 : -0.5) + random_.normal(depth_spread);
  const double spread = position_spread / std::sqrt(energy / GeV);
  const Vector3d shift{random_.normal(spread), random_.normal(spread), 0};
  const Vector3d length = shower_length / particle.p() * particle.momentum;
  const auto add_part = [&](double share, double depth, double width) {
    cells_.deposit({.centre = point_at(particle, (maximum + depth) / ecal_absorber.radiation_lengths) + shift,
                    .energy = share * seen,
                    .width_x = std::sqrt(width * width + length.x * length.x),
                    .width_y = std::sqrt(width * width + length.y * length.y)});
  };
  add_part(core_share, core_depth, core_width);
  add_part(1 - core_share, halo_depth, halo_width);
}

void EcalResponse::add_hadronic_shower(const LeavingParticle& hadron, double energy, double depth) {
  if (energy <= 0) return;
  const double start = depth / ecal_absorber.interaction_lengths;
  const Vector3d axis = point_at(hadron, (start + 1) / 2);
  const auto near_axis = [&](double spread) {
    return axis + Vector3d{random_.normal(spread), random_.normal(spread), 0};
  };
  for (int strays = random_.poisson(strays_at_one_gev * std::sqrt(energy / GeV)); strays > 0; --strays) {
    const Vector3d point = near_axis(stray_spread);
    cells_.deposit(point, std::min(random_.exponential(stray_energy), energy));
  }
  if (start >= 1) return;

  const double contained = 1 - std::exp((depth - ecal_absorber.interaction_lengths) / containment_length);
  const double share = fully_contained_share * contained * (1 + random_.normal(visible_spread));
  const double seen = energy * std::min(std::abs(share), largest_visible_share);
  cells_.deposit({axis, hadronic_halo_share * seen, hadronic_halo_width, hadronic_halo_width});

  // Each clump takes a share of what is left, and the softer it is, the further it flies from the axis.
  double left = (1 - hadronic_halo_share) * seen;
  for (int clump = 1; clump <= clumps; ++clump) {
    const double taken = clump == clumps ? left : left * random_.uniform();
    const double spread = std::min(clump_flight * std::sqrt(clump_pt / taken), widest_clump_spread);
    cells_.deposit({near_axis(spread), taken, clump_width, clump_width});
    left -= taken;
  }
}

}  // namespace winnow
