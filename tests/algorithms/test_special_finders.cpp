// The finders behind single lines: jets, quirks, groups of tracks on the beam, and seeds in the material.
#include <cmath>

#include "device/pv/find_pseudo_vertices.h"
#include "device/selections/find_cone_jets.h"
#include "device/velo/find_quirks.h"
#include "device/velo/pseudo_phi.h"
#include "device/vertex/find_material_seeds.h"
#include "tests/support/catch.h"
#include "tests/support/harness.h"

namespace winnow::testing {
namespace {

TEST_CASE("a jet takes the photons in its cone, and the tracks there that come from its collision") {
  Harness<FindConeJets> test;
  const auto add_track = [&](double pt, double eta, double phi, int primary_vertex) {
    const int row = test.algorithm.tracks.size();
    FittedTracks& tracks = test.rows(test.algorithm.tracks, row + 1);
    tracks.tx[row] = std::cos(phi) / std::sinh(eta);
    tracks.ty[row] = std::sin(phi) / std::sinh(eta);
    tracks.qop[row] = 1 / (pt * std::cosh(eta));
    test.rows(test.algorithm.impacts, row + 1).primary_vertex[row] = primary_vertex;
  };
  add_track(2 * GeV, 3.3, -3.1, 0);  // across the edge of φ
  add_track(6 * GeV, 3, 3.1, 0);
  add_track(3 * GeV, 3, 3, 1);
  add_track(1 * GeV, 3.6, 3.1, 0);
  Photons& photons = test.rows(test.algorithm.photons, 1);
  photons.px[0] = 2 * GeV * std::cos(3.1F);
  photons.py[0] = 2 * GeV * std::sin(3.1F);
  photons.pz[0] = 2 * GeV * std::sinh(3.F);

  REQUIRE(test.run() == Outcome::done);
  const Particles& jets = test.algorithm.jets;
  REQUIRE(jets.size() == 3);
  const auto pt = [&](int jet) { return std::hypot(jets.state[Particles::px][jet], jets.state[Particles::py][jet]); };
  for (int jet = 0; const double gev : {10, 3, 1}) CHECK(pt(jet++) == Approx(gev * GeV).margin(2));
  CHECK(std::asinh(jets.state[Particles::pz][0] / pt(0)) == Approx(3.06).margin(1e-3));
  CHECK(std::atan2(jets.state[Particles::py][0], jets.state[Particles::px][0]) == Approx(3.1166).margin(1e-3));
  CHECK(jets.primary_vertex[1] == 1);

  test.algorithm.max_jets = 1;
  REQUIRE(test.run() == Outcome::done);
  CHECK(jets.size() == 1);
}

TEST_CASE("opposite hits in one plane through the beam are a quirk if their radius swings") {
  using PhiAxis = VeloHits::PseudoPhiAxis;
  const auto longest_chain = [](const std::vector<float>& radii, float last_phi) {
    Harness<FindQuirks> test(8000);
    VeloHits& hits = test.rows(test.algorithm.hits, 2 * static_cast<int>(radii.size()));
    for (int hit = 0; hit < hits.size(); ++hit) {
      const int plane = hit / 2;
      const float phi = plane + 1 == std::ssize(radii) ? last_phi : 0.4F;
      const float radius = hit % 2 == 0 ? radii[plane] : -radii[plane];
      VeloHits::Point& point =
          hits.point[hit] = {radius * std::cos(phi), radius * std::sin(phi), 25.F * to_float(plane)};
      point.pseudo_phi = pseudo_phi_of(point.x, point.y);
      if (hit % 2 == 1 && point.pseudo_phi < hits.point[hit - 1].pseudo_phi) std::swap(point, hits.point[hit - 1]);
    }
    for (int hit = 0; hit < hits.size(); ++hit) {
      const int bin = hit / 2 * PhiAxis::bins + static_cast<int>(hits.point[hit].pseudo_phi / PhiAxis::width);
      for (int later = bin + 1; later < hits.bin_begin.size(); ++later) ++hits.bin_begin[later];
    }
    REQUIRE(test.run() == Outcome::done);
    return test.algorithm.quirks.size() == 0 ? 0 : test.algorithm.quirks.pair_count[0];
  };
  CHECK(longest_chain({8, 11, 13, 12, 9, 7}, 0.4F) == 6);
  CHECK(longest_chain({8, 11, 13, 12, 9, 7}, 0.403F) == 5);
  CHECK(longest_chain({8, 9, 10, 11, 12, 13}, 0.4F) == 0);
}

TEST_CASE("enough tracks that meet the beam close together are one pseudo-vertex") {
  Harness<FindPseudoVertices> test;
  const auto add = [&](int count, float z, float x = 0) {
    const int first = test.algorithm.states.size();
    VeloStates& states = test.rows(test.algorithm.states, first + count);
    std::fill_n(states.z.data() + first, count, z);
    std::fill_n(states.x.data() + first, count, x);
  };
  add(6, -1210);
  add(5, -1190);
  add(9, 500);
  add(20, 900, 3.1F);
  add(20, 5000);
  REQUIRE(test.run() == Outcome::done);
  const PseudoVertices& found = test.algorithm.pseudo_vertices;
  REQUIRE(found.size() == 1);
  CHECK(found.z[0] == -1200);
  CHECK(found.track_count[0] == 11);
}

TEST_CASE("two tracks that miss the beam and meet are a seed in the material") {
  Harness<FindMaterialSeeds> test;
  VeloStates& states = test.rows(test.algorithm.states, 3);
  // All pass x = 8 mm at z = 400 mm, the last 1 mm above the others.
  for (int track = 0; const float ty : {0.02F, -0.03F, 0.05F}) {
    states.x[track] = 8 + (track == 2 ? 1 : 0);
    states.y[track] = -100 * ty;
    states.z[track] = 300;
    states.ty[track++] = ty;
  }
  REQUIRE(test.run() == Outcome::done);
  REQUIRE(test.algorithm.material_seeds.size() == 1);
  CHECK(test.algorithm.material_seeds.z[0] == Approx(400).margin(0.1));
}

}  // namespace
}  // namespace winnow::testing
