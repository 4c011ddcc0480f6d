// Fills tables of hits in the order that the decoders give them. A hit's `id` says which particle made it.
#pragma once

#include <algorithm>
#include <vector>

#include "device/event_model/hits.h"
#include "device/primitives/bins.h"
#include "device/tracking/scifi_key.h"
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

inline void fill_hits(VeloHits& hits, std::vector<ToyHit> toys) {
  using Axis = VeloHits::PseudoPhiAxis;
  sort_into_bins(toys, hits,
                 [](const ToyHit& hit) { return hit.group * Axis::bins + bin_of<Axis>(pseudo_phi_of(hit.x, hit.y)); });
  for (int hit = 0; hit < hits.size(); ++hit) {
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
  }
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

}  // namespace winnow::testing
