// From a seed back to the UT, against particles that are followed through the field by Runge-Kutta.
#include "device/downstream/point_seeds_at_ut.h"
#include "device/downstream/select_downstream_tracks.h"
#include "tests/algorithms/toy_spectrometer.h"
#include "tests/support/harness.h"

namespace winnow::testing {
namespace {

/// 21 particles that pass the origin at this distance in x and in y.
std::vector<TrackState> displaced_particles(double miss) {
  std::vector<TrackState> particles = toy_particles(21);
  for (TrackState& particle : particles) particle.x = particle.y = miss;
  return particles;
}

template <class Test>
void set_seeds(Test& test, const ToySpectrometer& detector, const std::vector<TrackState>& particles) {
  detector.describe(test.conditions());
  ScifiSeeds& seeds = test.rows(test.algorithm.seeds, static_cast<int>(particles.size()));
  for (int seed = 0; seed < seeds.size(); ++seed) {
    const TrackState state = propagate(detector, particles[seed], test.conditions().magnet.scifi.z_reference);
    seeds.x[seed] = static_cast<float>(state.x);
    seeds.y[seed] = static_cast<float>(state.y);
    seeds.tx[seed] = static_cast<float>(state.tx);
    seeds.ty[seed] = static_cast<float>(state.ty);
    seeds.signed_inverse_p[seed] = static_cast<float>(-detector.polarity * state.qop * GeV);
  }
}

TEST_CASE("the seed of a particle from the origin points at its path in the UT, in either polarity") {
  const ToySpectrometer detector{GENERATE(-1.F, 1.F)};
  const std::vector<TrackState> particles = displaced_particles(0);
  Harness<PointSeedsAtUt> test;
  set_seeds(test, detector, particles);
  REQUIRE(test.run() == Outcome::done);

  const UtPredictions& queries = test.algorithm.downstream_ut_queries;
  REQUIRE(queries.size() == 21);
  for (int query = 0; query < queries.size(); ++query) {
    CAPTURE(query);
    CHECK(queries.signed_inverse_p[query] == Approx(test.algorithm.seeds.signed_inverse_p[query]).epsilon(0.003));
    for (const float z : ToySpectrometer::ut_z) {
      const TrackState state = propagate(detector, particles[query], z);
      const float t = z - test.conditions().magnet.ut.z_reference;
      CHECK(queries.x[query] + (queries.tx[query] + queries.curvature[query] * t) * t == Approx(state.x).margin(0.2));
      CHECK(queries.y[query] + queries.ty[query] * t == Approx(state.y).margin(0.5));
    }
  }
}

TEST_CASE("a particle that misses the origin departs from its query as the query's errors say") {
  const ToySpectrometer detector{-1};
  const double miss = GENERATE(-30 * mm, 30 * mm);
  const std::vector<TrackState> particles = displaced_particles(miss);
  Harness<PointSeedsAtUt> test;
  set_seeds(test, detector, particles);
  test.algorithm.miss_distance = 100 * mm;
  test.algorithm.scifi_alignment_error = 0;
  MagnetModel& magnet = test.conditions().magnet;
  magnet.slope_width_given_ut = {1 * mrad, 0};
  magnet.ut.y_slope_width = {0.5F * mrad, 0};
  REQUIRE(test.run() == Outcome::done);

  const double ut_z = magnet.ut.z_reference;
  const double scifi_z = magnet.scifi.z_reference;
  const UtPredictions& queries = test.algorithm.downstream_ut_queries;
  REQUIRE(queries.size() == 21);
  for (int query = 0; query < queries.size(); ++query) {
    CAPTURE(miss, query);
    const TrackState state = propagate(detector, particles[query], ut_z);
    // The errors are for the momentum that the seed would have if it came from the origin.
    const double bend = queries.signed_inverse_p[query];
    const double miss_error = std::hypot(8 * mm, 100 * mm * bend);
    const double shift = state.x - queries.x[query];
    CHECK(shift / std::sqrt(queries.shift_variance[query]) == Approx(miss / miss_error).epsilon(0.03));
    // A query turns about one kink, though 3.5% of this field lies before the middle of the UT.
    CHECK(shift * queries.slope_per_shift[query] == Approx(state.tx - queries.tx[query]).epsilon(0.07));
    // An error of the seed's slope moves the kink in the middle of the magnet, and the line in the UT follows it.
    constexpr double kink_z = 5200 * mm;
    CHECK(std::sqrt(queries.slope_variance[query]) ==
          Approx(std::hypot(1 * mrad * (scifi_z - kink_z) / (kink_z - ut_z), 0.5 * mrad)).epsilon(0.05));

    // y is a weighted mean of what the seed's slope says, which is right, and of the line to the origin.
    const double origin_share = (scifi_z - ut_z) / scifi_z;
    const double origin_weight = 1 / square(miss_error * origin_share);
    const double slope_weight = 1 / square(std::hypot(0.9 * mrad, 4.5 * mrad * bend) * (scifi_z - ut_z));
    const double bias = -miss * origin_share * origin_weight / (origin_weight + slope_weight);
    CHECK(queries.y[query] == Approx(state.y + bias).margin(1));
    CHECK(queries.ty[query] == Approx(state.ty - bias / (scifi_z - ut_z)).margin(0.4 * mrad));
    CHECK(queries.y_variance[query] == Approx(1 / (origin_weight + slope_weight)).epsilon(1e-3));
  }
}

TEST_CASE("only seeds that are hard enough and on no long track are pointed at the UT") {
  Harness<PointSeedsAtUt> test;
  set_seeds(test, {-1}, displaced_particles(0));
  LongTracks& long_tracks = test.rows(test.algorithm.long_tracks, 4);
  std::ranges::copy(std::array{20, none, 5, 17}, long_tracks.seed.data());
  const UtPredictions& queries = test.algorithm.downstream_ut_queries;
  const auto pointed = [&](float min_p) {
    test.algorithm.min_p = min_p;
    REQUIRE(test.run() == Outcome::done);
    return std::vector(queries.seed.data(), queries.seed.data() + queries.size());
  };
  // Particle 1 is negative, and has 4 GeV · 20^(1/20) = 4.646 GeV.
  CHECK(pointed(4.64F * GeV) == std::vector{1, 2, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 18, 19});
  CHECK(pointed(4.65F * GeV) == std::vector{2, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 18, 19});
  test.algorithm.seeds.log_odds[3] = -0.1F;
  CHECK(pointed(4.65F * GeV) == std::vector{2, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 18, 19});
  test.rows(long_tracks, 0);
  test.rows(test.algorithm.seeds, 0);
  CHECK(pointed(0).empty());
}

TEST_CASE("a downstream track has the momentum of its particle and its line before the field, in either polarity") {
  const ToySpectrometer detector{GENERATE(-1.F, 1.F)};
  const std::vector<TrackState> particles = displaced_particles(20 * mm);
  Harness<SelectDownstreamTracks> test;
  set_seeds(test, detector, particles);
  const float z = test.conditions().magnet.ut.z_reference;
  ScifiSeeds& seeds = test.algorithm.seeds;
  UtPredictions& queries = test.rows(test.algorithm.queries, 21);
  UtMatches& answers = test.rows(test.algorithm.answers, 21);
  test.rows(test.algorithm.hits, 21 * ut_layers);
  for (int query = 0; query < queries.size(); ++query) {
    // The query is wrong, and the answer makes up for it.
    const int seed = queries.seed[query] = 20 - query;
    const TrackState state = propagate(detector, particles[seed], z);
    answers.shift[query] = 10 * mm;
    answers.slope[query] = 1 * mrad;
    answers.y_shift[query] = -3 * mm;
    queries.slope_per_shift[query] = -0.4F * mrad / mm;
    queries.x[query] = static_cast<float>(state.x - 10 * mm);
    queries.tx[query] = static_cast<float>(state.tx + 3 * mrad);
    queries.y[query] = static_cast<float>(state.y + 3 * mm);
    queries.ty[query] = static_cast<float>(state.ty + 2 * mrad);
    queries.signed_inverse_p[query] = 1.05F * seeds.signed_inverse_p[seed];
    queries.shift_variance[query] = queries.slope_variance[query] = queries.y_variance[query] = 1;
    for (int layer = 0; layer < ut_layers; ++layer) answers.hit[layer][query] = ut_layers * query + layer;
    answers.hit_count[query] = 4;
    answers.chi2[query] = 0.5F;
    seeds.x_chi2[seed] = to_float(seed);
    seeds.y_chi2[seed] = 0.25F;
    seeds.x_hits[seed] = 6;
    seeds.stereo_hits[seed] = 5;
  }
  REQUIRE(test.run() == Outcome::done);

  const FittedTracks& fitted = test.algorithm.fitted_downstream_tracks;
  REQUIRE(fitted.size() == 21);
  for (int track = 0; track < fitted.size(); ++track) {
    CAPTURE(track);
    const TrackState& particle = particles[20 - track];
    const TrackState in_ut = propagate(detector, particle, z);
    CHECK(test.algorithm.downstream_tracks.seed[track] == 20 - track);
    CHECK(test.algorithm.downstream_tracks.ut_hit[3][track] == ut_layers * track + 3);
    CHECK(fitted.z[track] == z);
    CHECK(fitted.x[track] == Approx(particle.x + particle.tx * z).margin(0.2));
    CHECK(fitted.x[track] + fitted.field_offset[track] == Approx(in_ut.x).margin(1 * um));
    CHECK(fitted.y[track] == Approx(in_ut.y).margin(1 * um));
    CHECK(fitted.tx[track] == Approx(particle.tx).margin(0.1 * mrad));
    CHECK(fitted.ty[track] == Approx(particle.ty).margin(0.1 * mrad));
    CHECK(fitted.qop[track] == Approx(particle.qop).epsilon(0.003));
    CHECK(fitted.chi2[track] == to_float(20 - track) + 0.75F);
    CHECK(fitted.ndf[track] == 10);

    // The errors are not fitted: each is a constant and a term in 1/p.
    const auto error = [&](double constant, double at_1_gev) {
      return Approx(std::hypot(constant, at_1_gev * particle.qop * GeV)).epsilon(0.01);
    };
    CHECK(std::sqrt(fitted.var_x[track]) == error(0.05 * mm, 0.3 * mm));
    CHECK(std::sqrt(fitted.var_y[track]) == error(0.6 * mm, 1.5 * mm));
    CHECK(std::sqrt(fitted.var_tx[track]) == error(0.25 * mrad, 3.5 * mrad));
    CHECK(std::sqrt(fitted.var_ty[track]) == error(0.2 * mrad, 4.5 * mrad));
    CHECK(std::sqrt(fitted.var_qop[track]) == error(2e-4 / GeV, 6e-3 / GeV));
    CHECK(std::array{fitted.cov_x_tx[track], fitted.cov_y_ty[track]} == std::array{0.F, 0.F});
  }
}

}  // namespace
}  // namespace winnow::testing
