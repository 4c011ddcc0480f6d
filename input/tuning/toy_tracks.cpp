#include "input/tuning/toy_tracks.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "device/event_model/units.h"
#include "input/random.h"

namespace winnow {
namespace {

// The spectrum of long particles in minimum-bias events.
constexpr double median_pt = 430 * MeV;
constexpr double log_pt_spread = 0.8;
constexpr double lowest_eta = 1.9;
constexpr double highest_eta = 5.1;
constexpr double lowest_p = 1.8 * GeV;
constexpr double collision_z_spread = 57 * mm;

constexpr double scifi_half_width = 3000 * mm;
constexpr double scifi_half_height = 2420 * mm;

constexpr double velo_slope_error = 0.2 * mrad;
constexpr double ut_hit_error = 50 * um;
constexpr double scifi_hit_error = 100 * um;

/// Material as kicks to each slope, of `angle` at 1 GeV. Together they give the widths of LHCb's simulation: about
/// 60 mm/p from the collision to the SciFi and 1.1 mm/p within it, with p in GeV.
struct Scatterer {
  double z;
  double angle;
};
/// The Velo fit follows the first half of the scattering in the Velo, and misses the second.
constexpr Scatterer seen_in_velo{250, 4.5 * mrad};
constexpr Scatterer unseen_in_velo{550, 4.5 * mrad};
constexpr Scatterer rich1{1500, 3.2 * mrad};
constexpr Scatterer air_in_magnet{5200, 1.8 * mrad};
constexpr double ut_layer_angle = 1.8 * mrad;
constexpr double scifi_layer_angle = 1.3 * mrad;

/// Carries a track through the detector. `noise` is 1 for a measured path and 0 for an ideal one.
ToyPath follow(const Field& field, const Conditions& detector, TrackState state, Random& random, double noise) {
  const auto cross = [&](Scatterer layer) {
    state = propagate(field, state, layer.z);
    const double angle = noise * layer.angle * std::abs(state.qop) * GeV;
    state.tx += random.normal(angle);
    state.ty += random.normal(angle);
  };
  const auto measure = [&](Scatterer layer, double hit_error) {
    cross(layer);
    TrackState hit = state;
    hit.x += random.normal(noise * hit_error);
    return hit;
  };

  ToyPath path{};
  cross(seen_in_velo);
  path.velo.tx = state.tx + random.normal(noise * velo_slope_error);
  path.velo.ty = state.ty + random.normal(noise * velo_slope_error);
  path.velo.x = state.x - path.velo.tx * state.z;
  path.velo.y = state.y - path.velo.ty * state.z;
  cross(unseen_in_velo);
  cross(rich1);
  for (const auto& layer : detector.ut.layer) path.ut.push_back(measure({layer.z, ut_layer_angle}, ut_hit_error));
  cross(air_in_magnet);
  for (const auto& layer : detector.scifi.layer)
    path.scifi.push_back(measure({layer.z, scifi_layer_angle}, scifi_hit_error));
  return path;
}

bool stays_in_scifi(const ToyPath& path) {
  return std::all_of(path.scifi.begin(), path.scifi.end(), [](const TrackState& state) {
    return std::abs(state.x) < scifi_half_width && std::abs(state.y) < scifi_half_height;
  });
}

/// +1 if the field turns positive particles towards +x, and else −1.
double handedness(const Field& field, double scifi_z) {
  constexpr double p = 100 * GeV;
  constexpr double weakest_kick = 300 * MeV;
  constexpr double strongest_kick = 3 * GeV;
  const double kick = p * propagate(field, {.qop = 1 / p}, scifi_z).tx;
  if (!(std::abs(kick) > weakest_kick && std::abs(kick) < strongest_kick)) {
    throw std::runtime_error(fmt::format("the field's kick along the beam is {:.0f} MeV, outside {:.0f} to {:.0f}",
                                         std::abs(kick), weakest_kick, strongest_kick));
  }
  return kick > 0 ? 1 : -1;
}

}  // namespace

std::vector<ToyTrack> make_toy_tracks(const Field& field, const Conditions& detector, int count,
                                      std::uint64_t random_seed) {
  const double sign = handedness(field, detector.scifi.layer[0].z);
  Random random(random_seed);
  std::vector<ToyTrack> tracks;
  while (std::ssize(tracks) < count) {
    const double pt = median_pt * std::exp(random.normal(log_pt_spread));
    const double eta = lowest_eta + (highest_eta - lowest_eta) * random.uniform();
    const double phi = random.angle();
    const double p = pt * std::cosh(eta);
    if (p < lowest_p) continue;

    const double charge = tracks.size() % 2 == 0 ? 1 : -1;
    const TrackState start{.z = random.normal(collision_z_spread),
                           .tx = std::cos(phi) / std::sinh(eta),
                           .ty = std::sin(phi) / std::sinh(eta),
                           .qop = charge / p};
    ToyTrack track{.signed_inverse_p = sign * start.qop * GeV,
                   .ideal = follow(field, detector, start, random, 0),
                   .measured = follow(field, detector, start, random, 1)};
    if (stays_in_scifi(track.ideal) && stays_in_scifi(track.measured)) tracks.push_back(std::move(track));
  }
  return tracks;
}

}  // namespace winnow
