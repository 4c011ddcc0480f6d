// The Kalman filters against global least-squares fits in double precision.
#include <Eigen/Cholesky>

#include "device/long/fit_long_tracks.h"
#include "device/ut/find_ut_hits.h"
#include "tests/algorithms/toy_spectrometer.h"
#include "tests/support/harness.h"

namespace winnow::testing {
namespace {

using Eigen::MatrixXd;

/// Of residuals = derivatives · parameters + noise. Vectors are matrices too, since each Eigen type is slow to compile.
struct GlobalFit {
  GlobalFit(const MatrixXd& derivatives, const MatrixXd& residuals, const MatrixXd& noise_covariance) {
    const MatrixXd weight = inverse(noise_covariance);
    const MatrixXd projection = product(derivatives.transpose(), weight);
    covariance = inverse(product(projection, derivatives));
    parameters = product(covariance, product(projection, residuals));
    const MatrixXd left = residuals - product(derivatives, parameters);
    chi2 = product(left.transpose(), product(weight, left))(0);
  }

  static MatrixXd product(const MatrixXd& a, const MatrixXd& b) { return a.lazyProduct(b); }
  static MatrixXd inverse(const MatrixXd& a) {
    return a.ldlt().solve(MatrixXd(MatrixXd::Identity(a.rows(), a.rows())));
  }

  MatrixXd parameters;
  MatrixXd covariance;
  double chi2;
};

/// A particle that is followed through the field by Runge-Kutta, and so owes nothing to the magnet model.
struct ScatteredParticle {
  /// At `z`, a parameter changes by `sigma` times a normal deviate. The first five are the unknowns of the fit.
  struct Kick {
    double z;
    double TrackState::*parameter;
    double sigma;
  };
  /// It measures along_x·x + along_y·y, on a plane that leans by `dzdy`.
  struct Sensor {
    float z;
    double along_x;
    double along_y;
    double sigma;
    double dzdy;
  };
  struct Readings {
    MatrixXd values;
    TrackState end;
  };
  static constexpr int unknowns = 5;
  static constexpr double small_step = 1e-6;

  ScatteredParticle(const ToySpectrometer& toy, const TrackState& state) : detector(toy), origin(state) {
    for (const auto parameter : {&TrackState::x, &TrackState::tx, &TrackState::y, &TrackState::ty}) {
      kicks.push_back({origin.z, parameter, small_step});
    }
    kicks.push_back({origin.z, &TrackState::qop, small_step / GeV});
  }

  void scatter(double z, double angle) {
    const TrackState there = propagate(detector, origin, z);
    const double sigma = angle * std::abs(origin.qop) * GeV * std::pow(1 + square(there.tx) + square(there.ty), 0.75);
    kicks.insert(kicks.end(), {{z, &TrackState::tx, sigma}, {z, &TrackState::ty, sigma}});
  }

  /// Two thin walls have the same mean and spread.
  void scatter(const ScatteringModel::Scatterer& scatterer) {
    for (const float z : {scatterer.z - scatterer.length, scatterer.z + scatterer.length})
      scatter(z, scatterer.angle / std::sqrt(2.));
  }

  /// What the sensors read, for one deviate of each kick. Both lists are in order of z.
  Readings readings(const std::vector<double>& deviates) const {
    MatrixXd values(sensors.size(), 1);
    TrackState state = origin;
    std::size_t next = 0;
    for (int row = 0; const Sensor& sensor : sensors) {
      for (; next < kicks.size() && kicks[next].z < sensor.z; ++next) {
        state = propagate(detector, state, kicks[next].z);
        state.*kicks[next].parameter += deviates[next] * kicks[next].sigma;
      }
      state = propagate(detector, state, sensor.z);
      values(row++) = sensor.along_x * (state.x + state.tx * sensor.dzdy * state.y) + sensor.along_y * state.y;
    }
    return {values, state};
  }

  void simulate(Random& random) {
    std::ranges::stable_sort(kicks, {}, &Kick::z);
    std::vector<double> deviates(kicks.size());
    for (std::size_t kick = unknowns; kick < kicks.size(); ++kick) deviates[kick] = random.normal(1);
    measured = readings(deviates);
    for (int row = 0; row < std::ssize(sensors); ++row) measured.values(row) += random.normal(sensors[row].sigma);
  }

  /// The departure of (x, tx, y, ty, qop) from the true straight line, at a `z` before all material.
  GlobalFit fit_at(double z) const {
    const MatrixXd ideal = readings(std::vector<double>(kicks.size())).values;
    const auto count = ideal.rows();
    MatrixXd derivatives(count, unknowns);
    MatrixXd noise = MatrixXd::Zero(count, count);
    for (int kick = 0; kick < std::ssize(kicks); ++kick) {
      std::vector<double> deviates(kicks.size());
      deviates[kick] = 1;
      const MatrixXd effect = readings(deviates).values - ideal;
      if (kick >= unknowns) noise += GlobalFit::product(effect, effect.transpose());
      for (int row = 0; kick < unknowns && row < count; ++row) derivatives(row, kick) = effect(row) / kicks[kick].sigma;
    }
    for (int row = 0; row < count; ++row) {
      noise(row, row) += square(sensors[row].sigma);
      for (const int place : {0, 2}) derivatives(row, place + 1) -= (z - origin.z) * derivatives(row, place);
    }
    return {derivatives, measured.values - ideal, noise};
  }

  ToySpectrometer detector;
  TrackState origin;
  std::vector<Kick> kicks;
  std::vector<Sensor> sensors;
  Readings measured{};
};

struct LongFitTest : Harness<FitLongTracks> {
  static constexpr Beamline beam{0.5F, -0.3F};
  static constexpr float fibre_lean = 3.6F * mrad;

  LongFitTest(const ToySpectrometer& detector, bool has_ut) {
    detector.describe(conditions());
    for (auto& layer : conditions().scifi.layer) layer.dzdy = fibre_lean;
    // Each layer's hits are in one mat, which is turned against the layer.
    for (int layer = 0; layer < scifi_layers; ++layer)
      conditions().scifi.fibres.at(layer).dxdy =
          conditions().scifi.layer.at(layer).dxdy + to_float(layer % 3 - 1) * mrad;
    set_beam(algorithm.velo_tracks, beam);
    algorithm.model_error = 0;
    algorithm.outlier_chi2 = 1e6F;
    Random random(1);
    for (TrackState origin : toy_particles(21)) {
      origin.x = beam.x + random.normal(0.1);
      origin.y = beam.y + random.normal(0.1);
      origin.z = random.normal(30);
      ScatteredParticle& particle = particles.emplace_back(detector, origin);
      add_material(particle);
      add_track(particle, has_ut, random);
    }
  }

  /// All but the Velo's modules.
  void add_material(ScatteredParticle& particle) {
    const ScatteringModel& material = conditions().scattering;
    const TrackState& origin = particle.origin;
    particle.scatter(origin.z + 4 * mm / std::hypot(origin.tx, origin.ty), material.velo_foil);
    particle.scatter(material.before_ut);
    for (const auto& layer : conditions().ut.layer) particle.scatter(layer.z, material.ut_layer);
    particle.scatter(material.before_scifi);
    for (const auto& layer : conditions().scifi.layer) particle.scatter(layer.z, material.scifi_layer);
    // What the filter allows for the errors of the magnet model.
    constexpr double magnet_z = 5200 * mm;
    particle.kicks.push_back({magnet_z, &TrackState::x, std::hypot(0.2 * mm, 3 * mm * origin.qop * GeV)});
    particle.kicks.push_back({magnet_z, &TrackState::y, std::hypot(0.1 * mm, 5 * mm * origin.qop * GeV)});
  }

  /// Tracks differ in their number of Velo hits, in the layers that they miss, and in which cluster is wide.
  void add_track(ScatteredParticle& particle, bool has_ut, Random& random) {
    const int track = append(algorithm.long_tracks);
    const int velo_hits = 3 + track % 7;
    const auto has_ut_hit = [&](int layer) { return has_ut && layer != track % 6; };
    const auto has_scifi_hit = [&](int layer) { return layer != track % 14; };
    const auto is_wide = [&](int layer) { return layer == (track + 5) % 12; };
    const TrackState& origin = particle.origin;
    for (int index = 0; index < velo_hits; ++index) {
      const auto z = static_cast<float>(origin.z + 6 * mm / std::hypot(origin.tx, origin.ty) + 25 * mm * index);
      particle.sensors.insert(particle.sensors.end(),
                              {{z, 1, 0, algorithm.velo_error}, {z, 0, 1, algorithm.velo_error}});
      particle.scatter(z, conditions().scattering.velo_module);
    }
    for (int layer = 0; layer < ut_layers; ++layer) {
      const auto [z, dxdy] = conditions().ut.layer.at(layer);
      if (has_ut_hit(layer))
        particle.sensors.push_back(
            {z + 4 * mm, 1, -dxdy, std::hypot(algorithm.ut_error, algorithm.ut_alignment_error)});
    }
    for (int layer = 0; layer < scifi_layers; ++layer) {
      const float z = conditions().scifi.layer.at(layer).z;
      const float dxdy = conditions().scifi.fibres.at(layer).dxdy;
      const double variance = square(algorithm.scifi_error) + square(algorithm.scifi_alignment_error) +
                              (is_wide(layer) ? ScifiHits::wide_variance : 0);
      if (has_scifi_hit(layer)) particle.sensors.push_back({z, 1, -dxdy, std::sqrt(variance), fibre_lean});
    }
    particle.simulate(random);

    int row = 0;
    const auto next_reading = [&] { return static_cast<float>(particle.measured.values(row++)); };
    LongTracks& tracks = algorithm.long_tracks;
    const int velo_track = tracks.velo_track[track] = 2 * track;
    rows(algorithm.velo_tracks, velo_track + 1).hit_count[velo_track] = velo_hits;
    for (int index = 0; index < velo_hits; ++index) {
      const int hit = algorithm.velo_tracks.hit[index][velo_track] = append(algorithm.velo_hits);
      const float z = particle.sensors[row].z;
      algorithm.velo_hits.point[hit] = {next_reading(), next_reading(), z};
    }
    for (int layer = 0; layer < ut_layers; ++layer) {
      const int hit = tracks.ut_hit[layer][track] = has_ut_hit(layer) ? append(algorithm.ut_hits) : none;
      if (hit == none) continue;
      algorithm.ut_hits.z0[hit] = particle.sensors[row].z;
      algorithm.ut_hits.x0[hit] = next_reading();
    }
    for (int layer = 0; layer < scifi_layers; ++layer) {
      const int hit = tracks.scifi_hit[layer][track] = has_scifi_hit(layer) ? append(algorithm.scifi_hits) : none;
      if (hit == none) continue;
      algorithm.scifi_hits.id[hit] = scifi_channel::first + (layer << scifi_channel::mat_shift);
      algorithm.scifi_hits.z0[hit] = particle.sensors[row].z;
      algorithm.scifi_hits.x0[hit] = next_reading();
      algorithm.scifi_hits.key[hit] =
          scifi_key::of_hit(2 * layer, algorithm.scifi_hits.x0[hit], is_wide(layer) ? 1 : 0);
    }

    // The filter starts from where the particle really went, but with a momentum that is several errors off.
    tracks.z[track] = particle.sensors.back().z;
    tracks.x[track] = static_cast<float>(particle.measured.end.x);
    tracks.y[track] = static_cast<float>(particle.measured.end.y);
    tracks.tx[track] = static_cast<float>(particle.measured.end.tx);
    tracks.ty[track] = static_cast<float>(particle.measured.end.ty);
    tracks.qop[track] = static_cast<float>(1.01 * origin.qop);
  }

  template <class SomeTable>
  int append(SomeTable& table) {
    return rows(table, table.size() + 1).size() - 1;
  }

  std::vector<ScatteredParticle> particles;
};

TEST_CASE("the fit of long tracks agrees with a global fit through the field, with and without the UT") {
  const auto [polarity, has_ut] = GENERATE(std::pair{-1.F, true}, std::pair{1.F, true}, std::pair{-1.F, false});
  LongFitTest test({polarity}, has_ut);
  REQUIRE(test.run() == Outcome::done);

  // The filter's magnet is a polynomial and a kink, so the two fits differ by a share of their errors. That shows
  // most in the momentum of soft tracks.
  constexpr double sigmas = 0.3;
  constexpr double variance_share = 0.04;
  constexpr double qop_variance_share = 0.11;
  constexpr double chi2_margin = 2;
  const FittedTracks& fitted = test.algorithm.fitted_tracks;
  REQUIRE(fitted.size() == 21);
  for (int track = 0; track < fitted.size(); ++track) {
    CAPTURE(polarity, has_ut, track);
    const TrackState& origin = test.particles[track].origin;
    const GlobalFit fit = test.particles[track].fit_at(fitted.z[track]);
    const double dz = fitted.z[track] - origin.z;
    const std::array truth{origin.x + origin.tx * dz, origin.tx, origin.y + origin.ty * dz, origin.ty, origin.qop};
    const std::array values{fitted.x, fitted.tx, fitted.y, fitted.ty, fitted.qop};
    const std::array variances{fitted.var_x, fitted.var_tx, fitted.var_y, fitted.var_ty, fitted.var_qop};
    for (int i = 0; i < ScatteredParticle::unknowns; ++i) {
      CAPTURE(i);
      CHECK(std::abs(values.at(i)[track] - truth.at(i) - fit.parameters(i)) / std::sqrt(fit.covariance(i, i)) < sigmas);
      CHECK(variances.at(i)[track] / fit.covariance(i, i) ==
            Approx(1).margin(i < 4 ? variance_share : qop_variance_share));
    }
    CHECK(fitted.cov_x_tx[track] / fit.covariance(0, 1) == Approx(1).margin(variance_share));
    CHECK(fitted.cov_y_ty[track] / fit.covariance(2, 3) == Approx(1).margin(variance_share));
    CHECK(fitted.chi2[track] == Approx(fit.chi2).margin(chi2_margin));
    CHECK(fitted.ndf[track] == std::ssize(test.particles[track].sensors) - ScatteredParticle::unknowns);
    CHECK(fitted.field_offset[track] == 0);
    // Nearest the beam, a track flies at a right angle to its distance from it.
    CHECK((fitted.x[track] - LongFitTest::beam.x) * fitted.tx[track] +
              (fitted.y[track] - LongFitTest::beam.y) * fitted.ty[track] ==
          Approx(0).margin(1e-5));
  }
}

TEST_CASE("the fit of long tracks adds the lost energy to the momentum, and the model's error to its own") {
  LongFitTest test({-1}, true);
  const FittedTracks& fitted = test.algorithm.fitted_tracks;
  REQUIRE(test.run() == Outcome::done);
  const double qop = fitted.qop[0];
  const double variance = fitted.var_qop[0];

  test.algorithm.model_error = 0.01F;
  REQUIRE(test.run() == Outcome::done);
  CHECK(fitted.var_qop[0] == Approx(variance + square(0.01 * qop)).epsilon(1e-4));
  test.conditions().magnet.energy_loss = 30 * MeV;
  REQUIRE(test.run() == Outcome::done);
  CHECK(1 / fitted.qop[0] == Approx(1 / qop + 30 * MeV).margin(1 * MeV));

  test.limit(fitted, 20);
  CHECK(test.run() == Outcome::overflow);
  test.rows(test.algorithm.long_tracks, 0);
  REQUIRE(test.run() == Outcome::done);
  CHECK(fitted.size() == 0);
}

TEST_CASE("the fit of long tracks leaves out a wrong SciFi hit, in whichever layer") {
  LongFitTest test({-1}, true);
  const FittedTracks& fitted = test.algorithm.fitted_tracks;
  // This track has all twelve hits.
  constexpr int track = 13;
  test.algorithm.outlier_chi2 = FitLongTracks{}.outlier_chi2;
  REQUIRE(test.run() == Outcome::done);
  const int ndf = fitted.ndf[track];
  CHECK(ndf == std::ssize(test.particles[track].sensors) - ScatteredParticle::unknowns);
  for (int layer = 0; layer < scifi_layers; ++layer) {
    CAPTURE(layer);
    int& hit = test.algorithm.long_tracks.scifi_hit[layer][track];
    const int own_hit = std::exchange(hit, none);
    REQUIRE(test.run() == Outcome::done);
    const std::array without_hit{fitted.chi2[track], fitted.qop[track]};
    hit = own_hit;
    test.algorithm.scifi_hits.x0[hit] += 3 * mm;
    REQUIRE(test.run() == Outcome::done);
    CHECK(std::array{fitted.chi2[track], fitted.qop[track]} == without_hit);
    CHECK(fitted.ndf[track] == ndf - 1);
    test.algorithm.scifi_hits.x0[hit] -= 3 * mm;
  }
}

/// Queries start along the beam, with an error of 1 mm on the shift and no other.
struct UtSearchTest : Harness<FindUtHits> {
  static constexpr float hit_error = 0.1F * mm;
  static constexpr float z_reference = 2485 * mm;

  explicit UtSearchTest(int query_count) {
    for (int layer = 0; layer < ut_layers; ++layer) {
      conditions().ut.layer.at(layer) = {ToySpectrometer::ut_z.at(layer), ToySpectrometer::stereo.at(layer)};
    }
    conditions().magnet.ut.z_reference = z_reference;
    // The two make up `hit_error`.
    conditions().magnet.ut.hit_width = {0.8F * hit_error, 0.5F * mm};
    algorithm.ut_alignment_error = 0.6F * hit_error;
    std::fill_n(rows(algorithm.queries, query_count).shift_variance.data(), query_count, 1.F);
  }

  /// Hits at one x in each of some layers.
  static std::vector<ToyHit> hits_at(float x, const std::vector<int>& layers = {0, 1, 2, 3}) {
    std::vector<ToyHit> hits;
    hits.reserve(layers.size());
    for (const int layer : layers) hits.push_back({0, layer, x, 0, ToySpectrometer::ut_z.at(layer)});
    return hits;
  }

  /// The number of hits that the first query gets.
  int find(const std::vector<ToyHit>& hits) {
    fill_hits(algorithm.hits, hits);
    REQUIRE(run() == Outcome::done);
    return algorithm.ut_answers.hit_count[0];
  }
};

TEST_CASE("each query gets its own UT hits, with the shifts and the chi2 of a global fit") {
  constexpr int count = 21;
  constexpr float slope_per_shift = -1 / (2700 * mm);
  constexpr float slope_error = 1 * mrad;
  constexpr float y_error = 3 * mm;
  // The sensors of the stereo layers lie off their layers' mean z.
  constexpr std::array stagger{0.F, 2 * mm, -2 * mm, 0.F};
  UtSearchTest test(count);
  UtPredictions& queries = test.algorithm.queries;
  Random random(2);
  std::vector<ToyHit> hits;
  std::vector<GlobalFit> fits;
  for (int query = 0; query < count; ++query) {
    const double x = queries.x[query] = 70 * mm * to_float(query - 10);
    const double y = queries.y[query] = 20 * mm * to_float(query % 7 - 3);
    const double tx = queries.tx[query] = queries.x[query] / UtSearchTest::z_reference;
    const double ty = queries.ty[query] = queries.y[query] / UtSearchTest::z_reference;
    const double curvature = queries.curvature[query] = 1e-5F * to_float(query % 3 - 1);
    const double bend = queries.signed_inverse_p[query] = 0.02F * to_float(query - 10);
    queries.slope_per_shift[query] = slope_per_shift;
    queries.shift_variance[query] = square(2 * mm);
    queries.slope_variance[query] = square(slope_error);
    queries.y_variance[query] = square(y_error);

    // The unknowns are the shift, the extra slope and the shift in y. The last two rows are the priors of the last two.
    const int missing = query % 6;
    const std::array truth{random.uniform(-3, 3), random.uniform(-1, 1) * slope_error, random.uniform(-1, 1) * y_error};
    MatrixXd derivatives = MatrixXd::Zero(ut_layers + 2, 3);
    MatrixXd residuals = MatrixXd::Zero(ut_layers + 2, 1);
    MatrixXd noise = MatrixXd::Identity(ut_layers + 2, ut_layers + 2);
    for (int layer = 0; layer < ut_layers; ++layer) {
      if (layer == missing) continue;
      const float z = ToySpectrometer::ut_z.at(layer) + stagger.at(layer);
      const double t = z - UtSearchTest::z_reference;
      const double dxdy = ToySpectrometer::stereo.at(layer);
      noise(layer, layer) = square(UtSearchTest::hit_error) + square(0.5 * mm * bend);
      residuals(layer) = random.uniform(-0.1, 0.1);
      for (int i = 0; const double derivative : {1 + slope_per_shift * t, t, -dxdy}) {
        derivatives(layer, i) = derivative;
        residuals(layer) += derivative * truth.at(i++);
      }
      const double x0 = x + tx * t + curvature * t * t - dxdy * (y + ty * t) + residuals(layer);
      hits.push_back({query, layer, static_cast<float>(x0), static_cast<float>(y), z});
    }
    // The slope's error is for a known shift in the layer where the search starts.
    const double start_t = ToySpectrometer::ut_z.at(missing == 3 ? 0 : 3) - UtSearchTest::z_reference;
    derivatives(ut_layers, 1) = 1 / (slope_error * (1 + slope_per_shift * start_t));
    derivatives(ut_layers + 1, 2) = 1 / y_error;
    fits.emplace_back(derivatives, residuals, noise);
  }
  add_noise(hits, 30, 800);
  test.find(hits);

  const UtMatches& answers = test.algorithm.ut_answers;
  REQUIRE(answers.size() == count);
  for (int query = 0; query < count; ++query) {
    CAPTURE(query);
    for (int layer = 0; layer < ut_layers; ++layer) {
      const int hit = answers.hit[layer][query];
      CHECK((layer == query % 6 ? hit == none : hit != none && test.algorithm.hits.id[hit] == query));
    }
    CHECK(answers.hit_count[query] == (query % 6 < ut_layers ? 3 : 4));
    CHECK(answers.shift[query] == Approx(fits[query].parameters(0)).margin(2 * um));
    CHECK(answers.slope[query] == Approx(fits[query].parameters(1)).margin(0.01 * mrad));
    CHECK(answers.y_shift[query] == Approx(fits[query].parameters(2)).margin(30 * um));
    CHECK(answers.chi2[query] == Approx(fits[query].chi2).margin(0.03));
  }
  test.limit(test.algorithm.starts, 1);
  CHECK(test.run() == Outcome::overflow);
}

TEST_CASE("a dead UT layer lowers the number of hits that a track needs, but not below two") {
  UtSearchTest test(1);
  test.algorithm.min_hits = 3;
  const int dead = GENERATE(0, 1, 2, 3);
  const std::vector<ToyHit> hits = without_layers(UtSearchTest::hits_at(0), {dead, dead == 1 ? 2 : 1});
  CHECK(test.find(hits) == 0);
  set_dead_layers(test.algorithm.hits, {dead});
  CHECK(test.find(hits) == 2);
  CHECK(test.algorithm.ut_answers.dead_layers[0] == 1);
  set_dead_layers(test.algorithm.hits, {0, 1, 2});
  CHECK(test.find(UtSearchTest::hits_at(0, {3})) == 0);
  CHECK(test.algorithm.ut_answers.dead_layers[0] == 3);
}

TEST_CASE("UT hits must lie within the windows, on strips that the track crosses, and be enough") {
  UtSearchTest test(1);
  test.algorithm.window_sigmas = 4;
  const float side = GENERATE(-1.F, 1.F);
  CHECK(test.find(UtSearchTest::hits_at(side * 3.9F * mm)) == 4);
  CHECK(test.find(UtSearchTest::hits_at(side * 4.1F * mm)) == 0);

  // The second hit is compared with the first, so their distance has the error of two hits.
  std::vector<ToyHit> hits = UtSearchTest::hits_at(0);
  hits[0].x = side * 3.9F * std::sqrt(2.F) * UtSearchTest::hit_error;
  CHECK(test.find(hits) == 4);
  hits[0].x *= 4.1F / 3.9F;
  CHECK(test.find(hits) == 3);

  // Strips reach 48 mm from their centre.
  hits = UtSearchTest::hits_at(0);
  ToyHit& moved = hits.at(GENERATE(1, 3));
  moved.y = side * 47 * mm;
  CHECK(test.find(hits) == 4);
  moved.y = side * 49 * mm;
  CHECK(test.find(hits) == 3);

  CHECK(test.find(UtSearchTest::hits_at(0, {0, 1})) == 2);
  CHECK(test.find(UtSearchTest::hits_at(0, {3})) == 0);
  test.algorithm.min_hits = 3;
  CHECK(test.find(UtSearchTest::hits_at(0, {0, 1})) == 0);
  CHECK(test.find(UtSearchTest::hits_at(0, {0, 1, 2})) == 3);
  CHECK(test.find({}) == 0);
  test.rows(test.algorithm.queries, 0);
  test.find(hits);
  CHECK(test.algorithm.ut_answers.size() == 0);
}

TEST_CASE("a missing UT hit is weighed against a shift, and a search does not start from a long track's hit") {
  UtSearchTest test(1);
  // Three hits on the path, or four that are 3 sigmas away.
  std::vector<ToyHit> hits = UtSearchTest::hits_at(3 * mm);
  for (const ToyHit& hit : UtSearchTest::hits_at(0, {0, 1, 3})) hits.push_back(hit);
  test.algorithm.missing_hit_chi2 = 8.9F;
  CHECK(test.find(hits) == 3);
  test.algorithm.missing_hit_chi2 = 9.1F;
  CHECK(test.find(hits) == 4);

  // With one hit in each layer, a hit's row is its layer.
  LongTracks& taken_by = test.rows(test.algorithm.taken_by, 1);
  const auto find_without = [&](const std::array<int, ut_layers>& taken) {
    for (int layer = 0; layer < ut_layers; ++layer) taken_by.ut_hit[layer][0] = taken.at(layer);
    return test.find(UtSearchTest::hits_at(0));
  };
  CHECK(find_without({0, 1, 2, none}) == 4);
  CHECK(find_without({none, none, none, 3}) == 3);
  CHECK(find_without({0, none, none, 3}) == 0);
}

}  // namespace
}  // namespace winnow::testing
