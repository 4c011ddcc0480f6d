#include "device/muon/find_muon_stubs.h"
#include "tests/support/catch.h"
#include "tests/support/harness.h"

namespace winnow::testing {
namespace {

/// Each station has one hit at each of these slopes from the origin, in its innermost region.
void fill_stations(MuonHits& hits, const std::array<std::vector<float>, muon_stations>& slopes) {
  int hit = 0;
  for (int station = 0; station < muon_stations; ++station) {
    for (const float slope : slopes.at(station)) {
      REQUIRE(hits.resize(hit + 1));
      hits.z[hit] = 15270.F + 1200.F * to_float(station);
      hits.x[hit] = hits.y[hit] = slope * hits.z[hit];
      hits.dx[hit] = hits.dy[hit] = 10;
      ++hit;
    }
    for (int region = 1; region <= muon_regions; ++region) hits.region_begin[station * muon_regions + region] = hit;
  }
}

TEST_CASE("a muon stub needs a hit in every station, and shares none") {
  Harness<FindMuonStubs> test;
  fill_stations(test.algorithm.hits, {{{0.02F, 0.05F}, {0.02F}, {0.02F, 0.05F}, {0.0205F, 0.02F, 0.05F}}});
  REQUIRE(test.run() == Outcome::done);

  const MuonStubs& stubs = test.algorithm.muon_stubs;
  REQUIRE(stubs.size() == 1);
  CHECK(std::array{stubs.hit[0][0], stubs.hit[1][0], stubs.hit[2][0], stubs.hit[3][0]} == std::array{0, 2, 3, 6});
  CHECK(stubs.x_chi2_per_ndf[0] == Approx(0).margin(1e-4));
}

}  // namespace
}  // namespace winnow::testing
