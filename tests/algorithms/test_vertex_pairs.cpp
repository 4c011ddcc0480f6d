#include "device/vertex/count_activity.h"
#include "device/vertex/pair_vertices.h"
#include "tests/support/catch.h"
#include "tests/support/harness.h"

namespace winnow::testing {
namespace {

TEST_CASE("only neutral, displaced vertices without a common track are paired") {
  Harness<PairVertices> test;
  test.rows(test.algorithm.tracks, 6);
  test.rows(test.algorithm.impacts, 6);
  for (int track = 0; track < 6; ++track) {
    test.algorithm.tracks.qop[track] = track % 2 == 0 ? 1e-4F : -1e-4F;
    test.algorithm.impacts.chi2[track] = track == 5 ? 1 : 100;
  }
  const std::vector<std::array<int, 2>> tracks{{0, 1}, {0, 3}, {2, 3}, {2, 4}, {4, 5}};
  TwoTrackVertices& vertices = test.rows(test.algorithm.vertices, 5);
  for (int vertex = 0; vertex < vertices.size(); ++vertex) {
    for (const int side : {0, 1}) vertices.track[side][vertex] = tracks[vertex].at(side);
  }
  REQUIRE(test.run() == Outcome::done);

  const VertexPairs& pairs = test.algorithm.vertex_pairs;
  REQUIRE(pairs.size() == 1);
  CHECK(std::array{pairs.vertex[0][0], pairs.vertex[1][0]} == std::array{0, 2});
}

TEST_CASE("the activity counts tracks far from the beam, their crossings, and vertices in the gas cell") {
  Harness<CountActivity> test;
  VeloStates& states = test.rows(test.algorithm.states, 4);
  for (int track = 0; track < states.size(); ++track) {
    states.x[track] = std::array{0.F, 20.F, 20.F, 30.F}.at(track);
    states.ty[track] = 0.05F * to_float(track);
  }
  PrimaryVertices& vertices = test.rows(test.algorithm.vertices, 3);
  vertices.z[0] = -600;
  vertices.z[1] = -400;
  REQUIRE(test.run() == Outcome::done);

  const Activity& activity = test.algorithm.activity;
  CHECK(activity.velo_tracks[0] == 4);
  CHECK(activity.displaced_velo_tracks[0] == 3);
  CHECK(activity.material_vertex_seeds[0] == 1);
  CHECK(activity.gas_cell_vertices[0] == 1);
}

}  // namespace
}  // namespace winnow::testing
