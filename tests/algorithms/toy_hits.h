// Fills tables of hits in the order that the decoders give them. A hit's `id` says which particle made it.
#pragma once

#include <algorithm>
#include <vector>

#include "device/conditions/velo_geometry.h"
#include "device/event_model/hits.h"
#include "device/event_model/lhcb_id.h"
#include "device/primitives/bins.h"
#include "device/tracking/scifi_key.h"
#include "device/tracking/ut_key.h"
#include "device/velo/pseudo_phi.h"
#include "tests/support/catch.h"

namespace winnow::testing {

inline constexpr int noise_id = -1;

/// `group` is a Velo plane, a UT layer or a SciFi zone. Strips and fibres have their x at y = 0.
struct ToyHit {
  int id;
  int group;
  float x;
  float y;
  float z;
};

template <class Hits, class Bin>
void sort_into_bins(std::vector<ToyHit>& toys, Hits& hits, Bin bin) {
  std::stable_sort(toys.begin(), toys.end(), [&](const ToyHit& a, const ToyHit& b) { return bin(a) < bin(b); });
  REQUIRE(hits.resize(static_cast<int>(toys.size())));
  for (int next = 0, index = 0; index < hits.bin_begin.size(); ++index) {
    for (; next < hits.size() && bin(toys[next]) < index; ++next) hits.id[next] = toys[next].id;
    hits.bin_begin[index] = next;
  }
}

/// The particle of a Velo hit, whose ID also holds its plane.
inline int particle_of(const VeloHits& hits, int hit) { return static_cast<std::int16_t>(hits.id[hit]); }

inline void fill_hits(VeloHits& hits, std::vector<ToyHit> toys) {
  using Axis = VeloHits::PseudoPhiAxis;
  sort_into_bins(toys, hits,
                 [](const ToyHit& hit) { return hit.group * Axis::bins + bin_of<Axis>(pseudo_phi_of(hit.x, hit.y)); });
  for (int hit = 0; hit < hits.size(); ++hit) {
    hits.id[hit] = toys[hit].group << lhcb_id::velo_plane_shift | static_cast<std::uint16_t>(toys[hit].id);
    hits.point[hit] = {toys[hit].x, toys[hit].y, toys[hit].z, pseudo_phi_of(toys[hit].x, toys[hit].y)};
  }
}

inline void fill_hits(UtHits& hits, std::vector<ToyHit> toys) {
  using Axis = UtHits::XAxis;
  sort_into_bins(toys, hits, [](const ToyHit& hit) { return hit.group * Axis::bins + bin_of<Axis>(hit.x); });
  for (int hit = 0; hit < hits.size(); ++hit) {
    constexpr float half_strip = 48;
    hits.x0[hit] = toys[hit].x;
    hits.z0[hit] = toys[hit].z;
    hits.y_begin[hit] = toys[hit].y - half_strip;
    hits.y_end[hit] = toys[hit].y + half_strip;
    hits.strip[hit] = {hits.x0[hit], hits.z0[hit], hits.y_begin[hit], hits.y_end[hit]};
    hits.key[hit] = ut_key::of_hit<int>(hits.x0[hit], hits.z0[hit], hits.y_begin[hit], hits.y_end[hit]);
  }
  std::fill_n(&hits.key[hits.size()], ut_key::padding, 0);
}

inline void fill_hits(ScifiHits& hits, std::vector<ToyHit> toys) {
  const auto key_of = [](const ToyHit& hit) { return scifi_key::of_hit(hit.group, hit.x, 0); };
  std::ranges::sort(toys, {}, key_of);
  sort_into_bins(toys, hits, [&](const ToyHit& hit) { return key_of(hit) >> scifi_key::bin_shift; });
  std::fill_n(&hits.key[hits.size()], scifi_key::padding, scifi_key::beyond_all);
  for (int hit = 0; hit < hits.size(); ++hit) {
    hits.x0[hit] = toys[hit].x;
    hits.z0[hit] = toys[hit].z;
    hits.key[hit] = key_of(toys[hit]);
  }
}

/// Makes whole layers of the UT, the SciFi or the muon system dead, and the others live.
template <class Hits>
void set_dead_layers(Hits& hits, const std::vector<int>& layers) {
  using Grid = typename Hits::Dead;
  constexpr int words = Grid::YAxis::bins * Grid::words_per_row;
  std::fill_n(hits.dead.data(), Grid::words, 0);
  for (const int layer : layers) {
    hits.dead[Grid::layers_word] |= 1 << layer;
    std::fill_n(&hits.dead[Grid::first_cell_word + layer * words], words, ~0);
  }
}

/// Makes whole planes dead, and the others live. Their sensors cover x from 0 to 42 mm, and y from −7 to 7 mm.
inline void set_dead_planes(VeloHits& hits, VeloGeometry& geometry, const std::vector<int>& planes) {
  constexpr int per_plane = VeloGeometry::sensors / velo_planes;
  geometry.column_u.back() = 42 * mm;
  std::fill_n(hits.dead_sensors.data(), velo_planes, 0);
  hits.planes_with_dead_sensors[0] = 0;
  for (const int plane : planes) {
    hits.dead_sensors[plane] = (1 << per_plane) - 1;
    hits.planes_with_dead_sensors[0] |= 1 << plane;
    std::fill_n(&geometry.sensor.at(plane * per_plane), per_plane,
                VeloGeometry::Sensor{{0, -7 * mm, geometry.module_z.at(2 * plane)}, {1, 0, 0}, {0, 1, 0}});
  }
}

/// The hits of one particle, which has one in each layer, without those of some layers.
inline std::vector<ToyHit> without_layers(const std::vector<ToyHit>& hits, const std::vector<int>& layers) {
  std::vector<ToyHit> left;
  for (int layer = 0; layer < std::ssize(hits); ++layer) {
    if (std::ranges::count(layers, layer) == 0) left.push_back(hits[layer]);
  }
  return left;
}

}  // namespace winnow::testing
