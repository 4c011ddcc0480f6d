// The algorithms that judge by a network. Stored networks depend on the meaning and order of their features, so those
// are worked out here. The tests set the weights, so that the verdicts are known too.
#include <cmath>
#include <numeric>

#include "device/downstream/select_downstream_tracks.h"
#include "device/event_model/lhcb_id.h"
#include "device/long/select_long_tracks.h"
#include "device/muon/classify_muons.h"
#include "device/selections/score_two_track_vertices.h"
#include "device/velo/select_velo_tracks.h"
#include "tests/algorithms/toy_hits.h"
#include "tests/support/harness.h"

namespace winnow::testing {
namespace {

using Rows = std::vector<int>;

/// More than two of the widest vectors, and a multiple of none.
constexpr int many_rows = 37;

/// Makes the log-odds `weight` · (feature − `even_at`), as long as that is between −3 and 3.
template <class SomeNetwork>
void judge_by(SomeNetwork& network, int feature, float weight, float even_at) {
  network = {};
  network.weights.back().at(feature) = weight;
  network.biases.back() = 3 - weight * even_at;
  network.output_weights.back() = 1;
  network.output_bias = -3;
}

template <int Count>
void check_features(const Columns<float, Count>& features, int row, const std::vector<double>& expected) {
  REQUIRE(std::ssize(expected) == Count);
  for (int feature = 0; feature < Count; ++feature) {
    CAPTURE(row, feature);
    CHECK(features[feature][row] == Approx(expected[feature]).margin(1e-3));
  }
}

Rows first_rows(const Column<int>& column, int count) { return {column.data(), column.data() + count}; }

template <class Condition>
Rows rows_where(Condition condition) {
  Rows rows;
  for (int row = 0; row < many_rows; ++row) {
    if (condition(row)) rows.push_back(row);
  }
  return rows;
}

/// The planes are 25 mm apart, with plane 12 at z = 0.
struct VeloSelectionTest : Harness<SelectVeloTracks> {
  static constexpr Beamline beam{1, -2};

  VeloSelectionTest() {
    for (int module = 0; module < VeloGeometry::modules; ++module)
      conditions().velo.module_z.at(module) = z_of(module / 2);
    set_beam(algorithm.candidates, beam);
  }

  static float z_of(int plane) { return 25 * mm * to_float(plane - 12); }

  /// It passes 0.2 mm above the beam at `origin_z`.
  void add(float origin_z, float tx, const Rows& planes) {
    const int track = algorithm.candidates.size();
    VeloTracks& tracks = rows(algorithm.candidates, track + 1);
    for (int index = 0; index < velo_planes; ++index) tracks.hit[index][track] = none;
    for (const int plane : planes) {
      const int hit = tracks.hit[tracks.hit_count[track]++][track] = algorithm.hits.size();
      rows(algorithm.hits, hit + 1).id[hit] = lhcb_id::velo_tag | plane << lhcb_id::velo_plane_shift;
      algorithm.hits.point[hit] = {beam.x + tx * (z_of(plane) - origin_z), beam.y + 0.2F * mm, z_of(plane)};
    }
  }
};

TEST_CASE("the features of a short Velo track describe its line, and the planes on either side") {
  VeloSelectionTest test;
  test.add(0, 0.1F, {13, 14, 15, 16, 17});
  test.add(0, 0.1F, {16, 17, 24});
  test.add(-25 * mm, -0.2F, {0, 2, 6, 7});
  test.algorithm.hits.point[6].y += 30 * um;
  test.algorithm.hits.point[10].x += 40 * um;
  REQUIRE(test.run() == Outcome::done);

  const VeloFeatures& features = test.algorithm.velo_features;
  REQUIRE(first_rows(features.track, features.size()) == Rows{1, 2});
  // The middle hit of three counts twice. The second track flies backwards, and has no plane left to cross.
  check_features(
      features.value, 0,
      {3, 6, std::log(0.01), std::log(2 * 0.03 * 0.03 + 0.015 * 0.015), std::log(200), std::log(0.25), std::log(50), 1,
       std::log(10), std::log(30), std::hypot(7.5, 0.2), std::hypot(7.5, 0.2), std::hypot(32.5, 0.2), std::log(12)});
  check_features(features.value, 1,
                 {4, 4, std::log(0.04), std::log(0.04 * 0.04 + 0.015 * 0.015), std::log(175), std::log(0.25),
                  std::log(75), 0, std::log(20), std::log(55), 8, std::hypot(15, 0.2), 55, std::log(12)});
}

TEST_CASE("the network of Velo tracks is told of live planes only") {
  VeloSelectionTest test;
  test.add(0, 0.1F, {16, 17, 20});
  test.add(0, -0.1F, {16, 17, 20});
  set_dead_planes(test.algorithm.hits, test.conditions().velo, {14, 15, 17, 18, 19, 21, 23});
  test.algorithm.min_probability = 0;
  REQUIRE(test.run() == Outcome::done);
  CHECK(first_rows(test.algorithm.velo_tracks.dead_planes, 2) == Rows{5, 0});
  // The missed planes, and the radius in the plane before.
  const auto& features = test.algorithm.velo_features.value;
  CHECK(std::array{features[1][0], features[1][1]} == std::array{0.F, 2.F});
  CHECK(features[11][0] == Approx(2.5).margin(0.01));
  CHECK(features[11][1] == Approx(7.5).margin(0.01));

  // A network without weights gives even odds.
  test.algorithm.min_probability = 0.6F;
  REQUIRE(test.run() == Outcome::done);
  REQUIRE(test.algorithm.velo_tracks.size() == 1);
  CHECK(test.algorithm.velo_tracks.hit[0][0] == 0);
}

TEST_CASE("a short Velo track must pass the threshold for its direction, and a longer one always stays") {
  VeloSelectionTest test;
  const VeloTracks& kept = test.algorithm.velo_tracks;
  REQUIRE(test.run() == Outcome::done);
  CHECK(kept.size() == 0);

  // The first two fly to the magnet, though one of them nears the beam. The third is too steep, the last backward.
  constexpr std::array origin_z{0.F, 600.F, 0.F, 0.F};
  constexpr std::array tx{0.29F, 0.05F, 0.31F, 0.1F};
  constexpr std::array first_plane{14, 19, 14, 2};
  const auto hit_count = [](int track) { return 3 + track % 3; };
  for (int track = 0; track < many_rows; ++track) {
    Rows planes(hit_count(track));
    std::iota(planes.begin(), planes.end(), first_plane.at(track % 4));
    test.add(origin_z.at(track % 4), tx.at(track % 4), planes);
  }
  // Three hits have a probability of 0.378, and four of 0.622.
  judge_by(test.weights(test.algorithm.network), 0, 1, 3.5F);
  const auto check = [&](float to_magnet, float other, int min_hits_to_magnet, int min_other_hits) {
    test.algorithm.min_probability = to_magnet;
    test.algorithm.min_other_probability = other;
    REQUIRE(test.run() == Outcome::done);
    const Rows expected = rows_where(
        [&](int track) { return hit_count(track) >= (track % 4 < 2 ? min_hits_to_magnet : min_other_hits); });
    REQUIRE(kept.size() == std::ssize(expected));
    for (int row = 0; row < kept.size(); ++row) {
      CHECK(kept.hit_count[row] == hit_count(expected[row]));
      for (int index = 0; index < velo_planes; ++index) {
        CHECK(kept.hit[index][row] == test.algorithm.candidates.hit[index][expected[row]]);
      }
    }
  };
  check(0.37F, 0.63F, 3, 5);
  check(0.38F, 0.62F, 4, 4);
  check(1, 0.37F, 5, 3);
  CHECK(std::array{beam_of(kept).x, beam_of(kept).y} == std::array{1.F, -2.F});
}

/// Gives a column one value in all the rows that a test may use.
template <class T>
void set_all(Column<T> column, std::type_identity_t<T> value) {
  std::fill_n(column.data(), many_rows, value);
}

void set_seed_quality(ScifiSeeds& seeds) {
  set_all(seeds.x_chi2, 9);
  set_all(seeds.y_chi2, 49);
  set_all(seeds.log_odds, 11);
  set_all(seeds.x_hits, 6);
  set_all(seeds.stereo_hits, 5);
}

/// Row i has the hits 4i to 4i + 3.
void set_ut_search(UtPredictions& queries, UtMatches& answers) {
  set_all(queries.x, -33);
  set_all(queries.y, 44);
  set_all(queries.ty, 0.02F);
  set_all(queries.signed_inverse_p, -0.25F);
  set_all(queries.shift_variance, 4);
  set_all(queries.slope_variance, 1e-6F);
  set_all(queries.y_variance, 25);
  set_all(answers.hit_count, 4);
  set_all(answers.taken_hits, 1);
  set_all(answers.shift, 3);
  set_all(answers.slope, -2.5e-3F);
  set_all(answers.y_shift, -4);
  set_all(answers.chi2, 0.25F);
  for (int hit = 0; hit < many_rows * ut_layers; ++hit) answers.hit[hit % ut_layers][hit / ut_layers] = hit;
}

/// A match is as likely as not if the pull of its slope is 2, or without the UT 1.
struct LongSelectionTest : Harness<SelectLongTracks> {
  struct Match {
    int seed;
    int exit;
    float tx_pull;
  };

  LongSelectionTest() {
    judge_by(weights(algorithm.network), 2, -1, 2);
    judge_by(weights(algorithm.network_without_ut), 2, -1, 1);
    algorithm.min_probability = 0.5F;
    set_seed_quality(rows(algorithm.seeds, many_rows));
    set_ut_search(algorithm.queries, algorithm.answers);
    set_beam(rows(algorithm.velo_tracks, 2 * many_rows), {1, -2});
    EndVeloStates& exits = rows(algorithm.exits, many_rows);
    for (int row = 0; row < many_rows; ++row) {
      algorithm.velo_tracks.hit_count[exits.velo_track[row] = 2 * row] = 8;
      for (int layer = 0; layer < scifi_layers; ++layer) algorithm.seeds.hit[layer][row] = 100 * layer + row;
    }
    // The lines pass 0.5 mm from the beam.
    set_all(exits.x0, 1.4F);
    set_all(exits.y0, -2.3F);
    set_all(exits.tx, 0.03F);
    set_all(exits.ty, 0.04F);
    set_all(algorithm.seeds.velo_track, none);
    set_all(exits.first_z, 100);
    set_all(exits.last_z, 400);
    set_all(exits.chi2_per_ndf, 1.9F);
    set_all(algorithm.matches.signed_inverse_p, -0.1F);
    set_all(algorithm.matches.y_pull, -0.2F);
    set_all(algorithm.matches.ty_pull, -0.3F);
    set_all(algorithm.matches.curvature_pull, -0.4F);
  }

  /// The seeds of the tracks.
  Rows select(const std::vector<Match>& list, bool has_ut = true) {
    SeedMatches& matches = rows(algorithm.matches, static_cast<int>(list.size()));
    rows(algorithm.queries, matches.size());
    rows(algorithm.answers, has_ut ? matches.size() : 0);
    for (int row = 0; row < matches.size(); ++row) {
      matches.seed[row] = list[row].seed;
      matches.velo_exit[row] = list[row].exit;
      matches.tx_pull[row] = list[row].tx_pull;
    }
    REQUIRE(run() == Outcome::done);
    return first_rows(algorithm.long_tracks.seed, algorithm.long_tracks.size());
  }
};

TEST_CASE("a match's dead layers count as hits, and where the UT is dead the network without it judges") {
  LongSelectionTest test;
  test.algorithm.seeds.dead_stereo_layers[0] = 1;
  test.algorithm.velo_tracks.dead_planes[0] = 2;
  test.algorithm.answers.hit_count[0] = 2;
  test.algorithm.answers.dead_layers[0] = 2;
  CHECK(test.select({{0, 0, 1.5F}}) == Rows{0});
  const auto& features = test.algorithm.long_features.value;
  CHECK(features[9][0] == 6);
  CHECK(features[10][0] == Approx(std::log(10)));
  CHECK(features[23][0] == 4);

  test.algorithm.answers.hit_count[0] = 0;
  CHECK(test.select({{0, 0, 1.5F}}).empty());
  test.algorithm.answers.dead_layers[0] = 1;
  CHECK(test.select({{0, 0, 1.5F}}) == Rows{0});
}

TEST_CASE("a match has its features, and its long track has the hits of its parts and the seed's last state") {
  const bool has_ut = GENERATE(true, false);
  LongSelectionTest test;
  Conditions& conditions = test.conditions();
  conditions.polarity = GENERATE(-1.F, 1.F);
  conditions.magnet.energy_loss = 50 * MeV;
  conditions.magnet.scifi.z_reference = 8500 * mm;
  conditions.scifi.layer.back().z = 9500 * mm;
  ScifiSeeds& seeds = test.algorithm.seeds;
  seeds.velo_track[7] = GENERATE(int{none}, 6, 8);
  seeds.x[7] = 500;
  seeds.tx[7] = 0.2F;
  seeds.curvature[7] = 3e-6F;
  seeds.cubic[7] = -1e-9F;
  seeds.y[7] = 300;
  seeds.ty[7] = 0.04F;
  REQUIRE(test.select({{0, 0, 2.5F}, {7, 3, -0.1F}}, has_ut) == Rows{7});

  const double ut = has_ut ? 1 : 0;
  // Without a rival, a match leads by 50 less its own χ².
  const double lead = 50 - (0.01 + 0.04 + 0.09) - (0.25 + 1.5 * 1.5) * ut;
  check_features(test.algorithm.long_features.value, 1,
                 {std::log(0.1),
                  std::log(0.05 * 0.05),
                  0.1,
                  0.2,
                  0.3,
                  0.4,
                  3,
                  7,
                  6,
                  5,
                  std::log(8),
                  std::log(0.26),
                  std::log(many_rows),
                  std::log(55 * 55),
                  std::log(2),
                  400,
                  std::log(13.4 * 13.4 + 13.7 * 13.7 + 1),
                  8,
                  0.1,
                  0.4,
                  100,
                  std::log(4.4 * 4.4 + 1.7 * 1.7 + 1),
                  0.3,
                  4 * ut,
                  0.5 * ut,
                  1.5 * ut,
                  0.8 * ut,
                  -1.5 * ut,
                  2.5 * ut,
                  lead,
                  lead,
                  lead,
                  -1.5 * ut,
                  0.8 * ut,
                  2.5 * ut,
                  seeds.velo_track[7] == 6 ? 1. : 0.,
                  seeds.velo_track[7] == 8 ? 1. : 0.});
  const LongTracks& tracks = test.algorithm.long_tracks;
  CHECK(tracks.velo_track[0] == 6);
  for (int layer = 0; layer < ut_layers; ++layer) CHECK(tracks.ut_hit[layer][0] == (has_ut ? 4 + layer : none));
  for (int layer = 0; layer < scifi_layers; ++layer) CHECK(tracks.scifi_hit[layer][0] == 100 * layer + 7);
  CHECK(1 / tracks.qop[0] == Approx(conditions.polarity * 10050 * MeV));
  CHECK(tracks.x[0] == Approx(702));
  CHECK(tracks.y[0] == Approx(340));
  CHECK(tracks.z[0] == 9500);
  CHECK(tracks.tx[0] == Approx(0.203));
  CHECK(tracks.ty[0] == Approx(0.04));
}

constexpr int first_lead = 29;

TEST_CASE("a match is told how far it leads the other matches of its seed and of its Velo track") {
  LongSelectionTest test;
  test.select({{0, 0, 1}, {0, 1, 2}, {0, 2, 3}, {1, 2, 1}});
  const auto& features = test.algorithm.long_features.value;
  constexpr double others = 0.04 + 0.09 + 0.25 + 1.5 * 1.5;
  const std::array<std::array<double, 2>, 4> leads{{{3, 49 - others}, {-3, 46 - others}, {-8, -8}, {49 - others, 8}}};
  for (int match = 0; const auto& [in_seed, in_velo] : leads) {
    CHECK(features[first_lead][match] == Approx(in_seed));
    CHECK(features[first_lead + 1][match++] == Approx(in_velo));
  }
}

TEST_CASE("a Velo track serves one match, though the network hears separately of those of the other charge") {
  LongSelectionTest test;
  test.algorithm.matches.signed_inverse_p[1] = 0.1F;
  const std::vector<LongSelectionTest::Match> matches{{0, 5, 0.2F}, {1, 5, 0.6F}, {2, 5, 0.4F}};
  CHECK(test.select(matches) == Rows{0});
  CHECK(test.algorithm.long_features.value[first_lead + 2][1] == Approx(0.04 - 0.36));
}

TEST_CASE("a match must pass the network for its detectors, and be the best of its seed and of its Velo track") {
  LongSelectionTest test;
  std::vector<LongSelectionTest::Match> matches(many_rows);
  for (int row = 0; row < many_rows; ++row) {
    matches[row] = {row, many_rows - 1 - row, std::array{0.99F, -1.01F, 1.99F, -2.01F}.at(row % 4)};
  }
  CHECK(test.select(matches) == rows_where([](int row) { return row % 4 < 3; }));
  CHECK(test.select(matches, false) == rows_where([](int row) { return row % 4 < 1; }));
  test.algorithm.min_probability = 0.73F;  // the log-odds are 0.995
  CHECK(test.select(matches) == rows_where([](int row) { return row % 4 < 1; }));
  CHECK(test.select({}).empty());

  // The fourth match loses only to matches that are clones themselves, so it stays.
  CHECK(
      test.select({{0, 0, 0.1F}, {0, 1, 0.2F}, {1, 0, 0.3F}, {1, 1, 0.4F}, {2, 2, 0.5F}, {2, 3, 0.2F}, {3, 3, 0.3F}}) ==
      Rows{0, 1, 2});
  CHECK(first_rows(test.algorithm.long_tracks.velo_track, 3) == Rows{0, 2, 6});
  test.limit(test.algorithm.long_tracks, 2);
  CHECK(test.run() == Outcome::overflow);

  // A match without a bend has no momentum.
  test.algorithm.min_probability = 0;
  test.algorithm.matches.signed_inverse_p[0] = 0;
  CHECK(test.select({{0, 0, 0.1F}, {1, 1, 9}}) == Rows{1});
}

TEST_CASE("a downstream track has its features, and needs UT hits, the network's consent, and few shared hits") {
  Harness<SelectDownstreamTracks> test;
  MagnetModel& magnet = test.conditions().magnet;
  magnet.ut.z_reference = 2500 * mm;
  magnet.scifi.z_reference = 8500 * mm;
  magnet.scifi.typical_offset = 4000 * mm;
  // As likely as not if the χ² in the UT is 4.
  judge_by(test.weights(test.algorithm.network), 7, -1, 2);
  test.algorithm.min_probability = 0.5F;
  UtMatches& answers = test.algorithm.answers;
  set_seed_quality(test.rows(test.algorithm.seeds, many_rows));
  set_ut_search(test.algorithm.queries, answers);
  std::iota(test.algorithm.queries.seed.data(), test.algorithm.queries.seed.data() + many_rows, 0);
  test.rows(test.algorithm.hits, many_rows * ut_layers);
  const auto selected = [&](int count) {
    test.rows(test.algorithm.queries, count);
    test.rows(answers, count);
    REQUIRE(test.run() == Outcome::done);
    return first_rows(test.algorithm.downstream_tracks.seed, test.algorithm.downstream_tracks.size());
  };

  CHECK(selected(0).empty());
  CHECK(selected(1) == Rows{0});
  // The track crosses the UT at (−30, 40), and z = 0 at y = −10. Its slopes are −0.0025 and 0.02.
  const double slope2 = 0.0025 * 0.0025 + 0.02 * 0.02 + 1e-6;
  check_features(test.algorithm.downstream_features.value, 0,
                 {std::log(0.25),
                  std::log(50 * 50),
                  1.5,
                  5,
                  2.5,
                  0.8,
                  4,
                  0.5,
                  3,
                  7,
                  6,
                  5,
                  std::log(many_rows * ut_layers),
                  std::log(40),
                  8,
                  -1.5,
                  std::log(50),
                  std::log(0.5 / std::sqrt(slope2) + 1),
                  2500 - 0.875 / slope2,
                  1});

  for (int row = 1; row < many_rows; ++row) answers.chi2[row] = row % 3 == 0 ? 4.01F : 3.99F;
  answers.hit_count[4] = 0;
  CHECK(selected(many_rows) == rows_where([](int row) { return row == 0 || (row % 3 != 0 && row != 4); }));

  // Track 0 is the best. Track 1 has one of its hits, and track 2 has two others.
  answers.hit[0][1] = 0;
  answers.hit[1][2] = 1;
  answers.hit[3][2] = 3;
  for (const Rows& expected : {Rows{0}, Rows{0, 1}, Rows{0, 1, 2}}) {
    test.algorithm.max_shared_hits = static_cast<int>(expected.size()) - 1;
    CHECK(selected(3) == expected);
  }
}

/// Tracks have 10 GeV, so they stray by 10, 20, 40 and 80 mm in the four stations. Pads have errors of 3 and 4 mm.
struct MuonClassifierTest : Harness<ClassifyMuons> {
  struct Hit {
    int station;
    int track;
    float dx;
    float dy;
    int uncrossed;
  };

  explicit MuonClassifierTest(int count) {
    conditions().scattering.muon_distance = {100, 200, 400, 800};
    LongTracks& tracks = rows(algorithm.tracks, count);
    set_all(rows(algorithm.candidates, count).is_muon, 1);
    for (int track = 0; track < count; ++track) {
      tracks.qop[track] = (track % 2 == 0 ? -1 : 1) / (10 * GeV);
      tracks.x[track] = 200 * mm * to_float(track - 18);
    }
    set_all(tracks.y, 300);
    set_all(tracks.z, 9000);
    set_all(tracks.tx, 0.1F);
    set_all(tracks.ty, -0.05F);
  }

  /// The hits are in order of station.
  void classify(const std::vector<Hit>& list) {
    MuonHits& hits = rows(algorithm.hits, static_cast<int>(list.size()));
    for (int row = 0; const Hit& hit : list) {
      const float flight = 6000 * mm + 1000 * mm * to_float(hit.station);
      hits.x[row] = algorithm.tracks.x[hit.track] + 0.1F * flight + hit.dx;
      hits.y[row] = 300 - 0.05F * flight + hit.dy;
      hits.z[row] = 9000 + flight;
      hits.dx[row] = 3 * std::sqrt(3.F);
      hits.dy[row] = 4 * std::sqrt(3.F);
      hits.uncrossed[row++] = hit.uncrossed;
    }
    for (int region = 0; region < hits.region_begin.size(); ++region) {
      hits.region_begin[region] = static_cast<int>(
          std::ranges::count_if(list, [&](const Hit& hit) { return hit.station * muon_regions < region; }));
    }
    REQUIRE(run() == Outcome::done);
  }
};

TEST_CASE("the features of a muon are of the hits that stray together, not of those nearest to the track") {
  using namespace muon_station;
  MuonClassifierTest test(1);
  const MuonFeatures& features = test.algorithm.muon_features;
  // With a correlation of 0.96, the hit in M3 predicts 0.48 of its distance in M2 and 1.92 in M4, as M4's does in M5.
  // 0.28 of the scattering is left. The hits lie 3, 10 and 20 mm from those predictions, and M2 has two more.
  test.classify({{m2, 0, 0, 0},
                 {m2, 0, 12.6F, -4.8F},
                 {m2, 0, -15, -4.8F, 1},
                 {m3, 0, 20, -10},
                 {m4, 0, 38.4F, -9.2F, 1},
                 {m5, 0, 53.728F, -17.664F, 1}});
  const auto norm = [](double a, double b, double c) { return std::hypot(a, b, c); };
  const auto distance = [](double dx, double dy, double scattering) {
    return std::hypot(dx / std::hypot(scattering, 3), dy / std::hypot(scattering, 4));
  };
  check_features(features.value, 0,
                 {std::log(0.1), distance(20, 10, 20), 3 / norm(2.8, 3, 0.48 * 3), 10 / norm(11.2, 4, 1.92 * 4),
                  20 / norm(22.4, 3, 1.92 * 3), distance(12.6, 4.8, 10), distance(38.4, 9.2, 40),
                  distance(53.728, 17.664, 80), 2, std::log(10), std::log(3), std::log(2)});

  test.classify({});
  check_features(features.value, 0, {std::log(0.1), 8, 8, 8, 8, 0, 0, 0, 0, 0, 0, 0});
}

TEST_CASE("a dead muon station gets the hit that the others predict") {
  using namespace muon_station;
  const int dead = GENERATE(m2, m3, m4, m5);
  std::vector<MuonClassifierTest::Hit> hits{{m2, 0, 10, 0}, {m3, 0, 20, 0}, {m4, 0, 40, 0}, {m5, 0, 80, 0}};
  hits.erase(hits.begin() + dead);
  MuonClassifierTest test(1);
  set_dead_layers(test.algorithm.hits, {dead});
  test.classify(hits);
  const auto& features = test.algorithm.muon_features.value;
  for (int chi = 1; chi <= 4; ++chi) CHECK(features[chi][0] < 1.2);
  for (int distance = 5; distance <= 7; ++distance) CHECK(features[distance][0] == Approx(1).margin(0.05));
}

TEST_CASE("a muon must pass both IsMuon and the network") {
  MuonClassifierTest test(many_rows);
  // The probability is 0.731 for a hit in M3 that is 1 sigma from the track.
  judge_by(test.weights(test.algorithm.network), 1, -1, 2);
  test.algorithm.min_probability = 0.731F;
  std::vector<MuonClassifierTest::Hit> hits(many_rows);
  for (int track = 0; track < many_rows; ++track) {
    test.algorithm.candidates.is_muon[track] = track % 5 != 0 ? 1 : 0;
    hits[track] = {muon_station::m3, track, (track % 3 != 0 ? 0.99F : 1.01F) * std::hypot(20.F, 3.F)};
  }
  test.classify(hits);

  const MuonIds& ids = test.algorithm.classified_muon_ids;
  const MuonFeatures& features = test.algorithm.muon_features;
  REQUIRE(ids.size() == many_rows);
  CHECK(first_rows(features.track, features.size()) == rows_where([](int track) { return track % 5 != 0; }));
  CHECK(rows_where([&](int track) { return ids.is_muon[track] != 0; }) ==
        rows_where([](int track) { return track % 5 != 0 && track % 3 != 0; }));

  test.rows(test.algorithm.tracks, 0);
  test.rows(test.algorithm.candidates, 0);
  test.classify({});
  CHECK(ids.size() == 0);
}

TEST_CASE("the score of a two-track vertex is the network's probability, or 0 without a primary vertex") {
  Harness<ScoreTwoTrackVertices> test;
  const TwoTrackScores& scores = test.algorithm.two_track_scores;
  REQUIRE(test.run() == Outcome::done);
  CHECK(scores.size() == 0);

  // Two pions with (3, 0, 40) and (0, −2, 10) GeV.
  const double first_p = std::hypot(3, 40);
  const double second_p = std::hypot(2, 10);
  FittedTracks& tracks = test.rows(test.algorithm.tracks, 2);
  tracks.tx[0] = 0.075F;
  tracks.ty[1] = -0.2F;
  tracks.qop[0] = static_cast<float>(1 / (first_p * GeV));
  tracks.qop[1] = static_cast<float>(-1 / (second_p * GeV));
  std::ranges::copy(std::array{30.F, 70.F}, test.rows(test.algorithm.impacts, 2).chi2.data());
  constexpr double pion_gev = 0.13957;
  const double pt = std::hypot(3, 2);
  const double energy = std::hypot(first_p, pion_gev) + std::hypot(second_p, pion_gev);
  const double mass = std::sqrt(energy * energy - pt * pt - 50 * 50);

  // They fly along z from the second primary vertex, so the missing momentum is their pT. The error in z is 0.5 mm.
  PrimaryVertices& primaries = test.rows(test.algorithm.primaries, 2);
  primaries.z[1] = -10;
  primaries.var_z[1] = 0.09F;
  TwoTrackVertices& vertices = test.rows(test.algorithm.vertices, many_rows);
  for (const auto& variance : {vertices.var_x, vertices.var_y, vertices.var_z}) set_all(variance, 0.16F);
  for (int vertex = 0; vertex < many_rows; ++vertex) {
    vertices.track[vertex % 2][vertex] = 1;
    vertices.primary_vertex[vertex] = vertex == 5 ? none : 1;
    vertices.z[vertex] = -10 + to_float(vertex + 1);
    vertices.chi2[vertex] = to_float(vertex % 4);
  }

  // The unit of the flight is 0 for the first vertex, and at its ceiling for the last ones.
  auto& network = test.weights(test.algorithm.network);
  judge_by(network, 0, 1, 5);
  network.weights[0][6] = 2;
  network.output_weights[0] = -0.25F;
  REQUIRE(test.run() == Outcome::done);

  REQUIRE(scores.size() == many_rows);
  CHECK(scores.score[5] == 0);
  for (const int vertex : rows_where([](int row) { return row != 5; })) {
    const double flight = 2 * std::log((vertex + 1) / 0.5);
    const double misfit = std::log(vertex % 4 + 1);
    check_features(test.algorithm.two_track_features.value, vertex,
                   {flight, std::log(30), std::log(2), std::log(5), std::log(pt), std::log(70), misfit,
                    std::log(std::hypot(mass, pt) + pt), std::log(mass), std::log(std::atan2(pt, 50) + 1e-3),
                    std::log(0.1), std::log(1001), std::log(0.2), 1});
    CHECK(scores.charm_score[vertex] == Approx(0.5));  // its weights are 0
    const double log_odds = std::clamp(flight - 5, -3., 3.) - misfit / 2;
    CHECK(scores.score[vertex] == Approx(1 / (1 + std::exp(-log_odds))).margin(1e-4));
  }
}

}  // namespace
}  // namespace winnow::testing
