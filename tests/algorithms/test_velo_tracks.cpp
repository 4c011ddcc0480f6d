#include <set>

#include "device/pv/find_primary_vertices.h"
#include "device/velo/find_velo_tracks.h"
#include "device/velo/fit_velo_tracks.h"
#include "device/velo/join_velo_tracks.h"
#include "device/velo/refit_velo_tracks.h"
#include "input/random.h"
#include "tests/algorithms/toy_hits.h"
#include "tests/support/harness.h"

namespace winnow::testing {
namespace {

float plane_z(int plane) { return 25.F * to_float(plane - 8); }

/// A straight line through (x, y, z), with hits in some planes.
struct Line {
  float x;
  float y;
  float z;
  float tx;
  float ty;
  std::vector<int> planes;
};

std::vector<ToyHit> hits_of(const std::vector<Line>& lines) {
  std::vector<ToyHit> hits;
  for (int id = 0; const Line& line : lines) {
    for (const int plane : line.planes) {
      const float dz = plane_z(plane) - line.z;
      hits.push_back({id, plane, line.x + line.tx * dz, line.y + line.ty * dz, plane_z(plane)});
    }
    ++id;
  }
  return hits;
}

struct FinderTest : Harness<FindVeloTracks> {
  /// The IDs of each track's hits.
  std::multiset<std::vector<int>> find(const std::vector<ToyHit>& toys) {
    for (int module = 0; module < VeloGeometry::modules; ++module) {
      conditions().velo.module_z.at(module) = plane_z(module / 2);
    }
    fill_hits(algorithm.hits, toys);
    REQUIRE(run() == Outcome::done);
    std::multiset<std::vector<int>> found;
    for (int track = 0; track < algorithm.velo_candidates.size(); ++track) {
      std::vector<int> ids(algorithm.velo_candidates.hit_count[track]);
      for (int i = 0; int& id : ids) id = particle_of(algorithm.hits, algorithm.velo_candidates.hit[i++][track]);
      found.insert(ids);
    }
    return found;
  }
};

TEST_CASE("each Velo particle becomes one track with all its hits") {
  std::vector<Line> lines{{0, 0, 0, 0.1F, 0, {11, 12, 13}},
                          {0, 0, 20, -0.1F, 0.05F, {0, 1, 2, 3, 4}},       // backwards
                          {0, 0, 0, 0.02F, 0.05F, {14, 15, 17, 18, 19}},   // a missed plane
                          {0, 0, 0, 0, -0.06F, {13, 14, 15, 16}},          // where the azimuth wraps round
                          {12, -3, 200, 0.01F, 0.08F, {17, 18, 19, 20}}};  // far from the beam
  for (int i = 0; i < 60; ++i) {
    const float phi = 0.1F * to_float(i) + 0.03F;
    lines.push_back({0, 0, -30, 0.04F * std::cos(phi), 0.04F * std::sin(phi), {16, 17, 18, 19, 20, 21, 22}});
  }
  std::vector<ToyHit> hits = hits_of(lines);
  for (int plane = 0; plane < velo_planes; ++plane) {
    hits.push_back({noise_id, plane, 30 * std::sin(to_float(plane * plane)), -35, plane_z(plane)});
  }

  std::multiset<std::vector<int>> expected;
  for (int id = 0; const Line& line : lines) expected.emplace(line.planes.size(), id++);
  CHECK(FinderTest().find(hits) == expected);
}

TEST_CASE("no Velo hits, two hits or a sharp kink make no track") {
  FinderTest test;
  CHECK(test.find({}).empty());
  CHECK(test.find(hits_of({{0, 0, 0, 0.1F, 0, {11, 12}}})).empty());
  CHECK(test.find(hits_of({{0, 0, 0, 0.1F, 0, {11, 12}}, {0.5F, 0, 0, 0.1F, 0, {13}}})).empty());
}

TEST_CASE("Velo tracks step over the dead sensors that they cross, and over no others") {
  const auto planes = GENERATE(std::vector{12, 13, 21}, std::vector{12, 20, 21}, std::vector{12, 13, 21, 22, 23},
                               std::vector{12, 15, 18});
  std::vector<int> dead;
  for (int plane = planes.front(); plane < planes.back(); ++plane) {
    if (std::ranges::count(planes, plane) == 0) dead.push_back(plane);
  }
  const std::vector<ToyHit> hits = hits_of({{0, 0, 0, 0.1F, 0, planes}, {0, 0, 0, -0.1F, 0, planes}});
  FinderTest test;
  const std::vector<int> whole_first(planes.size(), 0);
  CHECK(test.find(hits).count(whole_first) == 0);
  set_dead_planes(test.algorithm.hits, test.conditions().velo, dead);
  const auto found = test.find(hits);
  CHECK(found.count(whole_first) == 1);
  CHECK(found.count(std::vector<int>(planes.size(), 1)) == 0);
}

TEST_CASE("too many Velo tracks are an overflow") {
  FinderTest test;
  REQUIRE(test.find(hits_of({{0, 0, 0, 0.1F, 0, {11, 12, 13}}, {0, 0, 0, 0, 0.1F, {11, 12, 13}}})).size() == 2);
  test.limit(test.algorithm.velo_candidates, 1);
  CHECK(test.run() == Outcome::overflow);
}

template <class Test>
void fill_tracks(Test& test, VeloTracks& tracks, const std::vector<Line>& lines) {
  const VeloHits& hits = test.algorithm.hits;
  fill_hits(test.algorithm.hits, hits_of(lines));
  test.rows(tracks, static_cast<int>(lines.size()));
  for (int hit = 0; hit < hits.size(); ++hit) {
    const int track = particle_of(hits, hit);
    tracks.hit[tracks.hit_count[track]++][track] = hit;
  }
}

/// A particle from the origin, which turns by `kink` in y halfway between the planes 15 and 16.
std::vector<Line> kinked(float kink) {
  const float z = (plane_z(15) + plane_z(16)) / 2;
  return {{0, 0, 0, 0.1F, 0, {12, 13, 14, 15}}, {0.1F * z, 0, z, 0.1F, kink, {16, 17, 18}}};
}

TEST_CASE("two pieces of a Velo track are joined if they meet at a small angle") {
  const auto hit_counts = [](const std::vector<Line>& lines) {
    Harness<JoinVeloTracks> test;
    for (int module = 0; module < VeloGeometry::modules; ++module)
      test.conditions().velo.module_z.at(module) = plane_z(module / 2);
    VeloTracks& pieces = test.algorithm.pieces;
    for (int index = 0; index < velo_planes; ++index) std::fill_n(pieces.hit[index].data(), lines.size(), none);
    fill_tracks(test, pieces, lines);
    REQUIRE(test.run() == Outcome::done);
    const VeloTracks& joined = test.algorithm.joined_velo_candidates;
    for (int track = 0; track < joined.size(); ++track) {
      for (int index = 1; index < velo_planes; ++index) {
        const int hit = joined.hit[index][track];
        CHECK((index < joined.hit_count[track] ? hit > joined.hit[index - 1][track] : hit == none));
      }
    }
    return std::vector(joined.hit_count.data(), joined.hit_count.data() + joined.size());
  };
  CHECK(hit_counts(kinked(10 * mrad)) == std::vector{7});
  CHECK(hit_counts(kinked(20 * mrad)) == std::vector{4, 3});
  std::vector<Line> beside = kinked(5 * mrad);
  beside[1].x += 0.25F * mm;
  CHECK(hit_counts(beside) == std::vector{4, 3});
  CHECK(hit_counts({}).empty());
}

TEST_CASE("a Velo track leaves with the slope that it has behind a hard scatter") {
  Harness<FitVeloTracks> test;
  fill_tracks(test, test.algorithm.tracks, {{0, 0, 0, 0.1F, 0, {12, 13, 14, 15, 16, 17}}});
  for (int hit = 4; hit < 6; ++hit) test.algorithm.hits.point[hit].y = 10 * mrad * (plane_z(12 + hit) - plane_z(15));
  REQUIRE(test.run() == Outcome::done);
  CHECK(test.algorithm.velo_exits.ty[0] == Approx(10 * mrad).margin(0.3 * mrad));
  test.algorithm.kink_chi2 = 1e6;
  REQUIRE(test.run() == Outcome::done);
  CHECK(test.algorithm.velo_exits.ty[0] < 9 * mrad);
}

TEST_CASE("the Velo fit ends nearest the beam, and only forward tracks leave for the magnet") {
  Harness<FitVeloTracks> test;
  fill_tracks(test, test.algorithm.tracks,
              {{0.5F, 0, 20, -0.1F, 0.05F, {0, 1, 2}}, {0.5F, 0.3F, -40, 0.08F, 0, {12, 13, 14, 15, 17}}});
  set_beam(test.algorithm.tracks, {0.5F, 0});
  REQUIRE(test.run() == Outcome::done);

  const VeloStates& states = test.algorithm.velo_states;
  REQUIRE(states.size() == 2);
  CHECK(states.z[0] == Approx(20).margin(1e-2));
  CHECK(states.ty[0] == Approx(0.05).margin(1e-6));
  CHECK(states.x[1] == Approx(0.5).margin(1e-4));
  CHECK(states.y[1] == Approx(0.3).margin(1e-4));
  CHECK(states.z[1] == Approx(-40).margin(1e-2));
  const EndVeloStates& exits = test.algorithm.velo_exits;
  REQUIRE(exits.size() == 1);
  CHECK(exits.velo_track[0] == 1);
  CHECK(exits.x0[0] == Approx(3.7).margin(1e-3));
  CHECK(exits.tx[0] == Approx(0.08).margin(1e-6));
}

TEST_CASE("the Velo fit ends on a tilted beam, to which the crossing angle adds in the gas cell alone") {
  Harness<FitVeloTracks> test;
  fill_tracks(test, test.algorithm.tracks,
              {{0.1F + 0.1F, -0.2F, 100, 0.02F, 0.01F, {22, 23, 24, 25}},
               {0.1F - 0.6F, 0.4F, -400, 0.02F, 0.01F, {8, 9, 10, 11}}});
  set_beam(test.algorithm.tracks, {0.1F, 0, 1 * mrad, -2 * mrad, 0.5F * mrad, 1 * mrad});
  REQUIRE(test.run() == Outcome::done);
  CHECK(test.algorithm.velo_states.z[0] == Approx(100).margin(0.05));
  CHECK(test.algorithm.velo_states.z[1] == Approx(-400).margin(0.05));
}

TEST_CASE("the refit of a fast track has the errors of a straight line, and that of a slow one larger") {
  Harness<RefitVeloTracks> test;
  fill_tracks(test, test.algorithm.velo_tracks, {{0, 0, 0, 0.1F, 0, {12, 13, 14, 15, 16}}});
  test.algorithm.hits.point[2].y = 2 * test.algorithm.hit_error;
  test.rows(test.algorithm.long_tracks, 2).qop[1] = -1 / (2 * GeV);
  REQUIRE(test.run() == Outcome::done);

  // Five hits around z = 150, whose distances from there square to 6250.
  const FittedTracks& fitted = test.algorithm.fitted_tracks;
  const float hit_variance = square(test.algorithm.hit_error);
  CHECK(fitted.var_tx[0] == Approx(hit_variance / 6250).epsilon(0.01));
  CHECK(fitted.var_x[0] == Approx(hit_variance * (1. / 5 + 150. * 150 / 6250)).epsilon(0.01));
  CHECK(fitted.chi2[0] == Approx(4 * (1 - 1. / 5)).epsilon(0.01));
  CHECK(fitted.ndf[0] == 6);
  CHECK(fitted.var_x[1] > 4 * fitted.var_x[0]);
  CHECK(fitted.chi2[1] < fitted.chi2[0]);
  CHECK(fitted.qop[1] == -1 / (2 * GeV));
}

struct VertexTest : Harness<FindPrimaryVertices> {
  /// A network without weights gives even odds.
  VertexTest() { algorithm.min_probability = 0.4F; }

  void add_tracks(int count, float x, float z) {
    constexpr double error = 30 * um;
    VeloStates& states = algorithm.states;
    int track = states.size();
    for (rows(states, track + count); track < states.size(); ++track) {
      const double phi = random.angle();
      const double slope = 0.05 + 0.2 * random.uniform();
      states.x[track] = static_cast<float>(x + random.normal(error));
      states.y[track] = static_cast<float>(random.normal(error));
      states.z[track] = z;
      states.tx[track] = static_cast<float>(slope * std::cos(phi));
      states.ty[track] = static_cast<float>(slope * std::sin(phi));
      states.var_position[track] = square(error);
    }
  }

  Random random{1};
  const PrimaryVertices& vertices = algorithm.primary_vertices;
};

TEST_CASE("primary vertices are found where their tracks meet, even 3 mm apart") {
  VertexTest test;
  const std::array<float, 3> z{-80, 10, 13};
  const std::array<int, 3> tracks{6, 60, 20};
  for (int i = 0; i < 3; ++i) test.add_tracks(tracks.at(i), 0.02F, z.at(i));
  test.add_tracks(2, 0, 100);
  test.add_tracks(30, 5, 200);  // a nuclear interaction
  REQUIRE(test.run() == Outcome::done);

  REQUIRE(test.vertices.size() == 3);
  for (int i = 0; i < 3; ++i) {
    CHECK(test.vertices.z[i] == Approx(z.at(i)).margin(4 * std::sqrt(test.vertices.var_z[i])));
    CHECK(test.vertices.x[i] == Approx(0.02).margin(4 * std::sqrt(test.vertices.var_x[i])));
    CHECK(test.vertices.var_x[i] == Approx(square(30 * um) / to_float(tracks.at(i))).epsilon(0.5));
    CHECK(std::abs(test.vertices.track_count[i] - tracks.at(i)) <= 2);
  }
  test.limit(test.vertices, 2);
  CHECK(test.run() == Outcome::overflow);
}

TEST_CASE("a network judges the small vertices beside larger ones, but not those in the gas cell") {
  VertexTest test;
  test.algorithm.max_gas_z_error = 8 * mm;
  const std::array<float, 5> z{-450, -430, -100, 0, 8};
  const std::array<int, 5> tracks{40, 10, 10, 60, 10};
  for (int i = 0; i < 5; ++i) test.add_tracks(tracks.at(i), 0, z.at(i));
  for (int track = 120; track < 123; ++track) test.algorithm.states.cov_position_slope[track] = 1e-6F;
  REQUIRE(test.run() == Outcome::done);
  CHECK(test.vertices.size() == 5);

  const VertexFeatures& features = test.algorithm.vertex_features;
  REQUIRE(features.size() == 1);
  CHECK(features.z[0] == Approx(8).margin(0.3));
  // Its tracks, the backward share, and the neighbours before and behind.
  const std::array<std::pair<int, double>, 6> expected{
      {{0, std::log(10)}, {4, 0.3}, {7, std::log(61)}, {8, std::log(8.1)}, {9, 0}, {10, std::log(50.1)}}};
  for (const auto& [feature, value] : expected) CHECK(features.value[feature][0] == Approx(value).margin(0.1));

  test.weights(test.algorithm.network).output_bias = -3;
  REQUIRE(test.run() == Outcome::done);
  REQUIRE(test.vertices.size() == 4);
  CHECK(test.vertices.z[3] == Approx(0).margin(0.3));
}

TEST_CASE("primary vertices are sought on the tilted beam") {
  VertexTest test;
  test.algorithm.max_gas_z_error = 8 * mm;
  test.add_tracks(20, -0.9F, -450);
  test.add_tracks(20, 0.4F, 250);
  REQUIRE(test.run() == Outcome::done);
  CHECK(test.vertices.size() == 0);
  set_beam(test.algorithm.states, {.tx = 1.6F * mrad, .crossing_tx = 0.4F * mrad});
  REQUIRE(test.run() == Outcome::done);
  REQUIRE(test.vertices.size() == 2);
  CHECK(test.vertices.track_count[0] + test.vertices.track_count[1] >= 38);
}

TEST_CASE("no tracks, or tracks along the beam, make no primary vertex") {
  VertexTest test;
  REQUIRE(test.run() == Outcome::done);
  CHECK(test.vertices.size() == 0);
  test.add_tracks(10, 0, 0);
  for (int track = 0; track < 10; ++track) test.algorithm.states.tx[track] = test.algorithm.states.ty[track] = 0;
  REQUIRE(test.run() == Outcome::done);
  CHECK(test.vertices.size() == 0);
}

}  // namespace
}  // namespace winnow::testing
