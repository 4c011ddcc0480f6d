#include "device/long/find_forward_tracks.h"
#include "device/ut/find_upstream_tracks.h"
#include "input/random.h"
#include "tests/algorithms/toy_spectrometer.h"
#include "tests/support/harness.h"

namespace winnow::testing {
namespace {

/// For each layer, the particle whose hit a track has, or `none`.
template <class Hits, int Layers>
std::vector<int> ids_of(const Hits& hits, const Columns<int, Layers>& hit, int track) {
  std::vector<int> ids(Layers, none);
  for (int layer = 0; layer < Layers; ++layer) {
    if (hit[layer][track] != none) ids[layer] = hits.id[hit[layer][track]];
  }
  return ids;
}

struct UpstreamTest : Harness<FindUpstreamTracks> {
  UpstreamTest(const ToySpectrometer& detector, const std::vector<TrackState>& particles) {
    detector.describe(conditions());
    fill_exits(algorithm.exits, particles);
  }

  const UpstreamTracks& find(const std::vector<ToyHit>& hits) {
    fill_hits(algorithm.hits, hits);
    REQUIRE(run() == Outcome::done);
    return algorithm.upstream_tracks;
  }
};

TEST_CASE("upstream tracks take their own hits and measure their momentum, in either polarity") {
  const ToySpectrometer detector{GENERATE(-1.F, 1.F)};
  const std::vector<TrackState> particles = toy_particles(21);
  std::vector<ToyHit> hits = detector.ut_hits(particles);
  add_noise(hits, 100, 800);
  UpstreamTest test(detector, particles);
  const UpstreamTracks& tracks = test.find(hits);

  REQUIRE(tracks.size() == 21);
  for (int track = 0; track < tracks.size(); ++track) {
    CHECK(tracks.velo_track[track] == track);
    CHECK(ids_of(test.algorithm.hits, tracks.ut_hit, track) == std::vector(ut_layers, track));
    CHECK(tracks.qop[track] == Approx(particles[track].qop).epsilon(0.1));
  }
}

TEST_CASE("an upstream track may miss any one layer, but not two, and must pass the threshold") {
  const ToySpectrometer detector{-1};
  const std::vector<TrackState> particle{{.tx = 0.05, .ty = 0.05, .qop = 1 / (5 * GeV)}};
  UpstreamTest test(detector, particle);
  std::vector<ToyHit> hits = detector.ut_hits(particle);
  hits.erase(hits.begin() + GENERATE(0, 1, 2, 3));
  CHECK(test.find(hits).size() == 1);
  CHECK(test.find({hits[0], hits[2]}).size() == 0);
  CHECK(test.find({}).size() == 0);
  test.algorithm.min_pt = 500 * MeV;
  CHECK(test.find(hits).size() == 0);
}

TEST_CASE("a crowded event raises the threshold of the upstream tracks, but not beyond 4.5 GeV") {
  const ToySpectrometer detector{-1};
  const std::vector<TrackState> particles{{.tx = 0.05, .ty = 0.05, .qop = 1 / (2.5 * GeV)},
                                          {.tx = -0.05, .ty = 0.05, .qop = 1 / (6 * GeV)}};
  UpstreamTest test(detector, particles);
  CHECK(test.find(detector.ut_hits(particles)).size() == 2);
  test.algorithm.crowded_hits = 1;
  REQUIRE(test.find(detector.ut_hits(particles)).size() == 1);
  CHECK(test.algorithm.upstream_tracks.velo_track[0] == 1);
}

TEST_CASE("the sum of two UT keys never misses a strip that reaches the query, and gives its distance") {
  Random random{1};
  const auto between = [&](double low, double high) {
    return static_cast<float>(low + (high - low) * random.uniform());
  };
  constexpr float z = 2400 * mm;
  for (int trial = 0; trial < 10'000; ++trial) {
    const float x = between(-900, 900);
    const float apart = between(-60, 60);
    const float bottom = between(-700, 600);
    const float y = bottom + between(-100, 200);
    const int sum = ut_key::of_hit<int>(x + apart, z, bottom, bottom + 100) + ut_key::of_query<int>(x, z, y - 5, y + 5);
    const float gap = std::abs(y - (bottom + 50)) - 55;
    if (gap < 0 || gap > ut_key::y_step) REQUIRE(ut_key::reaches(sum) == (gap < 0));
    REQUIRE(to_float(ut_key::distance(sum)) * z / ut_key::steps_per_slope == Approx(std::abs(apart)).margin(0.04));
  }
}

struct ForwardTest : Harness<FindForwardTracks> {
  ForwardTest(const ToySpectrometer& detector, const std::vector<TrackState>& particles) {
    detector.describe(conditions());
    fill_exits(algorithm.exits, particles);
    UpstreamTracks& upstream = rows(algorithm.upstream, algorithm.exits.size());
    for (int track = 0; track < upstream.size(); ++track) {
      const TrackState& particle = particles[track];
      const float z = conditions().magnet.ut.z_reference;
      upstream.velo_track[track] = upstream.velo_exit[track] = track;
      upstream.qop[track] = static_cast<float>(particle.qop * (track % 3 == 0 ? 1.15 : 0.9));
      upstream.offset[track] = static_cast<float>(propagate(detector, particle, z).x - particle.tx * z);
    }
  }

  const LongTracks& find(const std::vector<ToyHit>& hits) {
    fill_hits(algorithm.hits, hits);
    REQUIRE(run() == Outcome::done);
    return algorithm.long_tracks;
  }
};

TEST_CASE("forward tracks take their own hits and measure their momentum, in either polarity") {
  const ToySpectrometer detector{GENERATE(-1.F, 1.F)};
  const std::vector<TrackState> particles = toy_particles(21);
  std::vector<ToyHit> hits = detector.scifi_hits(particles);
  add_noise(hits, 60, 3000);
  ForwardTest test(detector, particles);
  const LongTracks& tracks = test.find(hits);

  REQUIRE(tracks.size() == 21);
  for (int track = 0; track < tracks.size(); ++track) {
    const TrackState last = propagate(detector, particles[track], tracks.z[track]);
    CHECK(tracks.velo_track[track] == track);
    CHECK(ids_of(test.algorithm.hits, tracks.scifi_hit, track) == std::vector(scifi_layers, track));
    CHECK(tracks.qop[track] == Approx(last.qop).epsilon(0.003));
    CHECK(tracks.x[track] == Approx(last.x).margin(0.2));
    CHECK(tracks.y[track] == Approx(last.y).margin(2));
    CHECK(tracks.tx[track] == Approx(last.tx).margin(1e-3));
  }
  test.limit(test.algorithm.seeds, 1);
  CHECK(test.run() == Outcome::overflow);
}

TEST_CASE("a forward track may miss any one layer, but not a station") {
  const ToySpectrometer detector{-1};
  const std::vector<TrackState> particle{{.tx = 0.05, .ty = 0.05, .qop = 1 / (10 * GeV)}};
  const std::vector<ToyHit> hits = detector.scifi_hits(particle);
  ForwardTest test(detector, particle);
  for (int layer = 0; layer < scifi_layers; ++layer) {
    std::vector<ToyHit> fewer = hits;
    fewer.erase(fewer.begin() + layer);
    CHECK(test.find(fewer).size() == 1);
  }
  CHECK(test.find({hits.begin(), hits.end() - 4}).size() == 0);
  CHECK(test.find({}).size() == 0);
}

TEST_CASE("a forward track may miss a station that is dead") {
  const ToySpectrometer detector{-1};
  const std::vector<TrackState> particle{{.tx = 0.05, .ty = 0.05, .qop = 1 / (10 * GeV)}};
  const auto dead = GENERATE(std::vector{0, 1, 2, 3}, std::vector{4, 5, 6, 7}, std::vector{8, 9, 10, 11});
  const std::vector<ToyHit> hits = without_layers(detector.scifi_hits(particle), dead);
  ForwardTest test(detector, particle);
  CHECK(test.find(hits).size() == 0);
  set_dead_layers(test.algorithm.hits, dead);
  CHECK(test.find(hits).size() == 1);
}

TEST_CASE("the forward tracking allows for the stated error of the alignment") {
  const ToySpectrometer detector{-1};
  const std::vector<TrackState> particle{{.tx = 0.05, .ty = 0.05, .qop = 1 / (30 * GeV)}};
  std::vector<ToyHit> hits = detector.scifi_hits(particle);
  for (int layer = 0; layer < scifi_layers; ++layer) hits[layer].x += to_float(layer % 3 - 1) * 2 * mm;
  ForwardTest test(detector, particle);
  CHECK(test.find(hits).size() == 0);
  test.algorithm.scifi_alignment_error = 2 * mm;
  REQUIRE(test.find(hits).size() == 1);
  CHECK(ids_of(test.algorithm.hits, test.algorithm.long_tracks.scifi_hit, 0) == std::vector(scifi_layers, 0));
}

TEST_CASE("of two Velo tracks that point to the same SciFi hits, the better one keeps them") {
  const ToySpectrometer detector{-1};
  std::vector<TrackState> particles(2, {.tx = 0.05, .ty = 0.05, .qop = 1 / (10 * GeV)});
  const std::vector<ToyHit> hits = detector.scifi_hits({particles[1]});
  particles[0].ty += 1 * mrad;
  CHECK(ForwardTest(detector, {particles[0]}).find(hits).size() == 1);

  ForwardTest test(detector, particles);
  REQUIRE(test.find(hits).size() == 1);
  CHECK(test.algorithm.long_tracks.velo_track[0] == 1);
}

}  // namespace
}  // namespace winnow::testing
