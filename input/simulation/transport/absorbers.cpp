#include "input/simulation/transport/absorbers.h"

#include <algorithm>
#include <limits>

#include "device/event_model/units.h"
#include "input/generator/particle_data.h"

namespace winnow {
namespace {

constexpr double scattering_scale = 13.6 * MeV;
/// The logarithmic term of Highland's formula, for tens of radiation lengths.
constexpr double thick_layer_factor = 1.14;
constexpr double share_of_wide_scatters = 0.02;
constexpr double wide_scatter_factor = 2.5;

constexpr double loss_rise_per_e_fold = 0.085;
constexpr double energy_of_min_loss = 400 * MeV;
constexpr double loss_spread = 0.07;
/// Bremsstrahlung and hard knock-on electrons take a share of the energy that is flat in its logarithm.
constexpr double hard_losses_per_radiation_length = 2e-4;
constexpr double min_hard_share = 0.03;

double energy_lost(const Absorber& absorber, double crossings, double energy, Random& random) {
  const double rise = 1 + loss_rise_per_e_fold * std::log(std::max(energy, energy_of_min_loss) / GeV);
  const double steady = crossings * absorber.energy_loss * rise * (1 + random.normal(loss_spread));
  const bool is_hard = random.uniform() < hard_losses_per_radiation_length * crossings * absorber.radiation_lengths;
  return steady + (is_hard ? energy * std::pow(min_hard_share, random.uniform()) : 0);
}

/// Multiple scattering in one projection. The shift is correlated with the change of slope.
void scatter(double& position, double& slope, double sigma, double thickness, Random& random) {
  const double kink = random.normal(sigma);
  position += thickness * (slope + kink / 2 + random.normal(sigma / std::sqrt(12)));
  slope += kink;
}

}  // namespace

double depth_at(double z) {
  double depth = 0;
  for (const Absorber& absorber : absorbers) {
    const double share = (z - absorber.z_begin) / (absorber.z_end - absorber.z_begin);
    depth += std::clamp(share, 0., 1.) * absorber.interaction_lengths;
  }
  return depth;
}

double z_at_depth(double depth) {
  for (const Absorber& absorber : absorbers) {
    const double share = depth / absorber.interaction_lengths;
    if (share < 1) return std::lerp(absorber.z_begin, absorber.z_end, share);
    depth -= absorber.interaction_lengths;
  }
  return std::numeric_limits<double>::infinity();
}

bool cross(const Absorber& absorber, LeavingParticle& particle, Random& random) {
  if (particle.position.z >= absorber.z_end) return true;
  Vector3d point = particle.point_at(std::max(particle.position.z, absorber.z_begin));
  const double p_in = particle.p();
  const double thickness = absorber.z_end - point.z;
  const double crossings = thickness / (absorber.z_end - absorber.z_begin) * p_in / particle.momentum.z;

  const double mass = mass_of(particle.pid);
  const double energy_in = std::hypot(p_in, mass);
  const double energy_out = energy_in - energy_lost(absorber, crossings, energy_in, random);
  if (energy_out <= mass) return false;
  const double p_out = std::sqrt(energy_out * energy_out - mass * mass);

  // With a steady loss, the mean of 1/p² along the way is 1 / (p_in · p_out).
  double sigma = thick_layer_factor * scattering_scale;
  sigma *= std::sqrt(crossings * absorber.radiation_lengths / (p_in * p_out));
  if (random.uniform() < share_of_wide_scatters) sigma *= wide_scatter_factor;
  double tx = particle.momentum.x / particle.momentum.z;
  double ty = particle.momentum.y / particle.momentum.z;
  scatter(point.x, tx, sigma, thickness, random);
  scatter(point.y, ty, sigma, thickness, random);
  particle.position = {point.x, point.y, absorber.z_end};
  particle.momentum = p_out / std::sqrt(1 + tx * tx + ty * ty) * Vector3d{tx, ty, 1};
  return true;
}

}  // namespace winnow
