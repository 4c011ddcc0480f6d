// A UT and a SciFi around a bell-shaped field, with a magnet model that is tuned to it.
#pragma once

#include <cmath>

#include "device/conditions/conditions.h"
#include "device/event_model/tracks.h"
#include "input/parameters.h"
#include "input/random.h"
#include "input/tuning/magnet_tuning.h"
#include "tests/algorithms/toy_hits.h"

namespace winnow::testing {

struct ToySpectrometer {
  static constexpr std::array ut_z{2327.F, 2372.F, 2597.F, 2642.F};
  static constexpr std::array station_z{7826.F, 8508.F, 9193.F};
  static constexpr std::array stereo{0.F, 0.0875F, -0.0875F, 0.F};

  static float scifi_z(int layer) { return station_z.at(layer / 4) + 70.F * to_float(layer % 4); }

  Vector3d operator()(const Vector3d& point) const {
    return {0, polarity * std::exp(-square((point.z - 5200) / 1500) / 2), 0};
  }

  void describe(Conditions& conditions) const {
    ParameterFiles().fill(conditions);
    conditions.polarity = polarity;
    for (int layer = 0; layer < ut_layers; ++layer) conditions.ut.layer.at(layer) = {ut_z.at(layer), stereo.at(layer)};
    for (int layer = 0; layer < scifi_layers; ++layer) {
      conditions.scifi.layer.at(layer) = {scifi_z(layer), stereo.at(layer % 4), 0};
    }
    static const MagnetModel model = tune_magnet(make_toy_tracks(ToySpectrometer{-1}, conditions, 2000, 1));
    conditions.magnet = model;
    conditions.magnet.energy_loss = 0;
  }

  /// A particle's `id` is its place in the list.
  std::vector<ToyHit> ut_hits(const std::vector<TrackState>& particles) const {
    std::vector<ToyHit> hits;
    for (int id = 0; TrackState state : particles) {
      for (int layer = 0; layer < ut_layers; ++layer) hits.push_back(cross(state, id, layer, ut_z.at(layer)));
      ++id;
    }
    return hits;
  }

  std::vector<ToyHit> scifi_hits(const std::vector<TrackState>& particles) const {
    std::vector<ToyHit> hits;
    for (int id = 0; TrackState state : particles) {
      for (int layer = 0; layer < scifi_layers; ++layer) {
        hits.push_back(cross(state, id, layer, scifi_z(layer)));
        hits.back().group = 2 * layer + (state.y > 0 ? 1 : 0);
      }
      ++id;
    }
    return hits;
  }

  ToyHit cross(TrackState& state, int id, int layer, float z) const {
    state = propagate(*this, state, z);
    return {id, layer, static_cast<float>(state.x - stereo.at(layer % 4) * state.y), static_cast<float>(state.y), z};
  }

  float polarity;
};

/// Both charges, from 4 to 80 GeV, in all directions.
inline std::vector<TrackState> toy_particles(int count) {
  std::vector<TrackState> particles;
  for (int i = 0; i < count; ++i) {
    const double p = 4 * GeV * std::pow(20., i / (count - 1.));
    const double slope = std::min(0.15, 1.5 * GeV / p + 0.02);
    particles.push_back(
        {.tx = slope * std::cos(i + 0.5), .ty = slope * std::sin(i + 0.5), .qop = (i % 2 == 0 ? 1 : -1) / p});
  }
  return particles;
}

inline void add_noise(std::vector<ToyHit>& hits, int per_group, double half_width) {
  Random random(1);
  std::vector<ToyHit> noise;
  for (const ToyHit& hit : hits) {
    const auto in_group = [&](const ToyHit& other) { return other.group == hit.group; };
    if (std::any_of(noise.begin(), noise.end(), in_group)) continue;
    for (int i = 0; i < per_group; ++i) {
      noise.push_back({noise_id, hit.group, static_cast<float>(half_width * (2 * random.uniform() - 1)),
                       static_cast<float>(random.normal(half_width / 3)), hit.z});
    }
  }
  hits.insert(hits.end(), noise.begin(), noise.end());
}

inline void fill_exits(EndVeloStates& exits, const std::vector<TrackState>& particles) {
  REQUIRE(exits.resize(static_cast<int>(particles.size())));
  for (int exit = 0; exit < exits.size(); ++exit) {
    exits.velo_track[exit] = exit;
    exits.tx[exit] = static_cast<float>(particles[exit].tx);
    exits.ty[exit] = static_cast<float>(particles[exit].ty);
  }
}

}  // namespace winnow::testing
