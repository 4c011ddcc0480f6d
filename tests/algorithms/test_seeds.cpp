#include <set>

#include "device/long/match_scifi_seeds.h"
#include "device/scifi/find_scifi_seeds.h"
#include "tests/algorithms/toy_spectrometer.h"
#include "tests/support/harness.h"

namespace winnow::testing {
namespace {

struct SeedingTest : Harness<FindScifiSeeds> {
  explicit SeedingTest(const ToySpectrometer& detector) {
    detector.describe(conditions());
    // The network has no weights, and so finds every seed as likely as not.
  }

  /// For each seed, the particles of its hits.
  std::multiset<std::multiset<int>> find(const std::vector<ToyHit>& toys) {
    fill_hits(algorithm.hits, toys);
    REQUIRE(run() == Outcome::done);
    std::multiset<std::multiset<int>> found;
    for (int seed = 0; seed < algorithm.scifi_seeds.size(); ++seed) {
      std::multiset<int> ids;
      for (int layer = 0; layer < scifi_layers; ++layer) {
        if (const int hit = algorithm.scifi_seeds.hit[layer][seed]; hit != none) ids.insert(algorithm.hits.id[hit]);
      }
      found.insert(ids);
    }
    return found;
  }
};

TEST_CASE("each particle becomes one seed with all its hits and its momentum, in either polarity") {
  const ToySpectrometer detector{GENERATE(-1.F, 1.F)};
  const std::vector<TrackState> particles = toy_particles(21);
  std::vector<ToyHit> hits = detector.scifi_hits(particles);
  add_noise(hits, 30, 3000);
  SeedingTest test(detector);
  const auto found = test.find(hits);

  REQUIRE(found.size() == particles.size());
  const ScifiSeeds& seeds = test.algorithm.scifi_seeds;
  for (int seed = 0; seed < seeds.size(); ++seed) {
    const int particle = test.algorithm.hits.id[seeds.hit[0][seed]];
    const std::vector own(scifi_layers, particle);
    CHECK(found.count({own.begin(), own.end()}) == 1);
    CHECK(-detector.polarity * seeds.signed_inverse_p[seed] / GeV == Approx(particles.at(particle).qop).epsilon(0.01));
  }
  test.limit(test.algorithm.pairs, 1);
  CHECK(test.run() == Outcome::overflow);
}

TEST_CASE("the map of occupied millimetres loses no seed, and spares the search most of its pairs") {
  const ToySpectrometer detector{-1};
  std::vector<ToyHit> hits = detector.scifi_hits(toy_particles(21));
  add_noise(hits, 70, 500);
  SeedingTest test(detector);
  const auto with_map = test.find(hits);
  const int likely_pairs = test.algorithm.pairs.size();
  test.algorithm.occupancy_sigmas = 100;
  const auto without_map = test.find(hits);
  CHECK(test.algorithm.pairs.size() > 5 * std::max(likely_pairs, 1));
  int whole = 0;
  for (int particle = 0; particle < 21; ++particle) {
    const std::vector own(scifi_layers, particle);
    CHECK(with_map.count({own.begin(), own.end()}) == without_map.count({own.begin(), own.end()}));
    whole += static_cast<int>(with_map.count({own.begin(), own.end()}));
  }
  CHECK(whole > 18);
}

TEST_CASE("a seed may miss any one layer, but not a station") {
  const ToySpectrometer detector{-1};
  const std::vector<ToyHit> hits = detector.scifi_hits({{.tx = 0.05, .ty = 0.05, .qop = 1 / (10 * GeV)}});
  SeedingTest test(detector);
  for (int layer = 0; layer < scifi_layers; ++layer) {
    std::vector<ToyHit> fewer = hits;
    fewer.erase(fewer.begin() + layer);
    CHECK(test.find(fewer).size() == 1);
  }
  CHECK(test.find({hits.begin(), hits.end() - 4}).empty());
  CHECK(test.find({}).empty());
}

TEST_CASE("a seed needs no hits in dead layers, and its network counts those as hit") {
  const ToySpectrometer detector{-1};
  // Two x layers, and three stereo layers with the v layer of the first doublet.
  const std::vector dead{4, 6, 8, 9, 10};
  const auto hits = without_layers(detector.scifi_hits({{.tx = 0.05, .ty = 0.05, .qop = 1 / (3 * GeV)}}), dead);
  SeedingTest test(detector);
  CHECK(test.find(hits).empty());
  set_dead_layers(test.algorithm.hits, dead);
  REQUIRE(test.find(hits).size() == 1);
  const ScifiSeeds& seeds = test.algorithm.scifi_seeds;
  CHECK(std::array{seeds.x_hits[0], seeds.dead_x_layers[0], seeds.stereo_hits[0], seeds.dead_stereo_layers[0]} ==
        std::array{4, 2, 3, 3});
  const SeedFeatures& features = test.algorithm.seed_features;
  CHECK(std::array{features.value[5][0], features.value[6][0]} == std::array{6.F, 6.F});
}

TEST_CASE("the seeding allows for the stated error of the alignment") {
  const ToySpectrometer detector{-1};
  std::vector<ToyHit> hits = detector.scifi_hits({{.tx = 0.05, .ty = 0.05, .qop = 1 / (30 * GeV)}});
  for (int layer = 0; layer < scifi_layers; ++layer) hits[layer].x += to_float(layer % 3 - 1) * 2 * mm;
  SeedingTest test(detector);
  test.algorithm.scifi_alignment_error = 0.1F * mm;
  CHECK(test.find(hits).empty());
  test.algorithm.scifi_alignment_error = 2 * mm;
  const std::vector own(scifi_layers, 0);
  CHECK(test.find(hits).count({own.begin(), own.end()}) == 1);
}

TEST_CASE("the seeding skips a soft track that the magnet turns back from a wide angle") {
  const ToySpectrometer detector{-1};
  SeedingTest test(detector);
  const auto hits_of = [&](double tx) { return detector.scifi_hits({{.tx = tx, .ty = 0.05, .qop = 1 / (2 * GeV)}}); };
  CHECK(test.find(hits_of(-0.1)).size() == 1);
  CHECK(test.find(hits_of(-0.25)).empty());
  test.algorithm.max_soft_slope = 0.3F;
  CHECK(test.find(hits_of(-0.25)).size() == 1);
}

TEST_CASE("a stiff seed may meet its Velo track after a hard scatter, unless that track is surely another's") {
  const ToySpectrometer detector{-1};
  Harness<MatchScifiSeeds> test;
  detector.describe(test.conditions());
  MagnetModel& magnet = test.conditions().magnet;
  magnet.scifi.y_width = {5 * mm, 0};
  magnet.ut_y_width_given_scifi = {1 * mm, 0};
  const TrackState particle{.tx = 0.05, .ty = 0.05, .qop = 1 / (10 * GeV)};
  fill_exits(test.algorithm.exits, {particle});
  ScifiSeeds& seeds = test.rows(test.algorithm.seeds, 2);
  const TrackState state = propagate(detector, particle, magnet.scifi.z_reference);
  for (int seed = 0; seed < 2; ++seed) {
    seeds.x[seed] = static_cast<float>(state.x);
    seeds.y[seed] = static_cast<float>(state.y + seed * 50 * mm);
    seeds.tx[seed] = static_cast<float>(state.tx);
    seeds.signed_inverse_p[seed] = 0.1F;
    seeds.velo_track[seed] = none;
  }
  const auto match_count = [&] {
    REQUIRE(test.run() == Outcome::done);
    return test.algorithm.seed_matches.size();
  };
  REQUIRE(match_count() == 2);
  CHECK(test.algorithm.long_ut_queries.y_variance[1] > 5 * test.algorithm.long_ut_queries.y_variance[0]);
  seeds.velo_track[0] = 0;
  CHECK(match_count() == 1);
  seeds.velo_track[0] = none;
  test.algorithm.hard_scatter_p = 11 * GeV;
  CHECK(match_count() == 1);
}

TEST_CASE("each seed meets its own Velo track, and points at its own UT hits") {
  const ToySpectrometer detector{GENERATE(-1.F, 1.F)};
  const std::vector<TrackState> particles = toy_particles(21);
  Harness<MatchScifiSeeds> test;
  detector.describe(test.conditions());
  const MagnetModel& magnet = test.conditions().magnet;
  fill_exits(test.algorithm.exits, particles);
  ScifiSeeds& seeds = test.rows(test.algorithm.seeds, 21);
  for (int seed = 0; seed < seeds.size(); ++seed) {
    seeds.velo_track[seed] = 20 - seed;
    const TrackState state = propagate(detector, particles[20 - seed], magnet.scifi.z_reference);
    seeds.x[seed] = static_cast<float>(state.x);
    seeds.y[seed] = static_cast<float>(state.y);
    seeds.tx[seed] = static_cast<float>(state.tx);
    seeds.ty[seed] = static_cast<float>(state.ty);
    seeds.signed_inverse_p[seed] = static_cast<float>(-detector.polarity * state.qop * GeV);
  }
  REQUIRE(test.run() == Outcome::done);

  const SeedMatches& matches = test.algorithm.seed_matches;
  REQUIRE(matches.size() == 21);
  for (int match = 0; match < matches.size(); ++match) {
    const TrackState in_ut = propagate(detector, particles[20 - match], magnet.ut.z_reference);
    CHECK(matches.velo_exit[match] == 20 - matches.seed[match]);
    CHECK(matches.signed_inverse_p[match] == Approx(seeds.signed_inverse_p[match]).epsilon(0.003));
    CHECK(test.algorithm.long_ut_queries.x[match] == Approx(in_ut.x).margin(0.1));
    CHECK(test.algorithm.long_ut_queries.y[match] == Approx(in_ut.y).margin(0.3));
  }
}

}  // namespace
}  // namespace winnow::testing
