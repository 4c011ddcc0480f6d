#include <bit>
#include <cmath>
#include <random>

#include "device/vertex/compute_impact_parameters.h"
#include "device/vertex/find_two_track_vertices.h"
#include "tests/support/catch.h"
#include "tests/support/harness.h"

namespace winnow::testing {
namespace {

constexpr float variance = 1e-4F;  // mm², of a track's position

struct Track {
  float x = 0;
  float y = 0;
  float z = 0;
  float tx = 0.1F;
  float ty = 0;
  float p = 10 * GeV;
  float var_position = variance;
  float cov_position_slope = 0;
  float var_slope = 0;
  float chi2_per_ndf = 1;
  float chi2_ip = 100;
  int primary_vertex = 0;
  int is_muon = 0;
};

void write(FittedTracks& table, const std::vector<Track>& tracks) {
  REQUIRE(table.resize(static_cast<int>(tracks.size())));
  for (int row = 0; row < table.size(); ++row) {
    const Track& track = tracks[row];
    table.x[row] = track.x;
    table.y[row] = track.y;
    table.z[row] = track.z;
    table.tx[row] = track.tx;
    table.ty[row] = track.ty;
    table.qop[row] = 1 / track.p;
    table.var_x[row] = table.var_y[row] = track.var_position;
    table.cov_x_tx[row] = table.cov_y_ty[row] = track.cov_position_slope;
    table.var_tx[row] = table.var_ty[row] = track.var_slope;
    table.chi2[row] = 8 * track.chi2_per_ndf;
    table.ndf[row] = 8;
  }
}

struct Pairing : Harness<FindTwoTrackVertices> {
  explicit Pairing(const std::vector<Track>& tracks) {
    write(algorithm.tracks, tracks);
    ImpactParameters& impacts = rows(algorithm.impacts, algorithm.tracks.size());
    MuonIds& muons = rows(algorithm.muons, algorithm.tracks.size());
    for (int row = 0; row < impacts.size(); ++row) {
      impacts.chi2[row] = tracks[row].chi2_ip;
      impacts.primary_vertex[row] = tracks[row].primary_vertex;
      muons.is_muon[row] = tracks[row].is_muon;
    }
  }

  const TwoTrackVertices& vertices() {
    REQUIRE(run() == Outcome::done);
    return algorithm.two_track_vertices;
  }
};

/// Whether two tracks make a vertex once they point in different directions.
bool paired(const Track& first, Track second) {
  second.tx = -second.tx;
  const int forwards = Pairing{{first, second}}.vertices().size();
  CHECK(Pairing{{second, first}}.vertices().size() == forwards);
  return forwards == 1;
}

/// Tracks that all pass the preselection.
std::vector<Track> random_tracks(int count) {
  std::mt19937 random{7};  // NOLINT(cert-msc51-cpp,cert-msc32-c): the test is reproducible
  const auto between = [&](float low, float high) { return std::uniform_real_distribution{low, high}(random); };
  std::vector<Track> tracks(count);
  for (Track& track : tracks) {
    track = {.x = between(-1, 1),
             .y = between(-1, 1),
             .z = between(-50, 50),
             .tx = between(-0.2F, 0.2F),
             .ty = between(0.03F, 0.2F),
             .var_position = between(1e-4F, 1e-3F),
             .cov_position_slope = between(-1e-6F, 1e-6F),
             .var_slope = between(1e-7F, 1e-6F),
             .chi2_ip = std::round(between(20, 24)),
             .primary_vertex = static_cast<int>(between(0, 5))};
  }
  return tracks;
}

TEST_CASE("a track belongs to the primary vertex with the smallest chi2, which need not be the nearest") {
  Harness<ComputeImpactParameters> test;
  const int count = 19;  // more than a vector
  write(test.algorithm.tracks, std::vector<Track>(count, {.x = 0.05F, .tx = 0, .ty = 0.002F}));
  PrimaryVertices& vertices = test.rows(test.algorithm.vertices, 3);
  vertices.x[0] = 0.02F;
  vertices.var_x[1] = vertices.var_x[2] = 24 * variance;  // a tie, which goes to the lower row
  REQUIRE(test.run() == Outcome::done);

  const ImpactParameters& impacts = test.algorithm.impact_parameters;
  REQUIRE(impacts.size() == count);
  for (int row = 0; row < count; ++row) {
    CHECK(impacts.primary_vertex[row] == 1);
    CHECK(impacts.distance[row] == Approx(0.05));
    CHECK(impacts.chi2[row] == Approx(1));
  }
}

TEST_CASE("an impact parameter takes the errors of the track and of the vertex to the vertex's z") {
  Harness<ComputeImpactParameters> test;
  write(test.algorithm.tracks,
        {{.x = -1.9F, .y = 0.8F, .tx = 0.2F, .ty = -0.1F, .cov_position_slope = 5e-6F, .var_slope = 1e-6F}});
  PrimaryVertices& vertex = test.rows(test.algorithm.vertices, 1);
  vertex.z[0] = 10;
  vertex.var_x[0] = 1e-4F;
  vertex.cov_xy[0] = 2e-5F;
  vertex.var_y[0] = 2e-4F;
  vertex.cov_xz[0] = 1e-4F;
  vertex.cov_yz[0] = 2e-4F;
  vertex.var_z[0] = 1e-2F;
  REQUIRE(test.run() == Outcome::done);

  // The track misses by (0.1, −0.2), and has variances of 3·10⁻⁴ there. Together with the vertex's, they give
  // xx = 7.6·10⁻⁴, yy = 6.4·10⁻⁴ and xy = −2.1·10⁻⁴.
  const double chi2 = 1e4 * (0.01 * 6.4 + 0.04 * 7.6 - 2 * 0.02 * 2.1) / (7.6 * 6.4 - 2.1 * 2.1);
  CHECK(test.algorithm.impact_parameters.distance[0] == Approx(std::sqrt(0.05 / 1.05)));
  CHECK(test.algorithm.impact_parameters.chi2[0] == Approx(chi2).epsilon(1e-4));
}

TEST_CASE("without a primary vertex there is no impact parameter, and only muons are paired") {
  Harness<ComputeImpactParameters> test;
  write(test.algorithm.tracks, {Track{}});
  REQUIRE(test.run() == Outcome::done);
  CHECK(test.algorithm.impact_parameters.primary_vertex[0] == none);
  CHECK(test.algorithm.impact_parameters.distance[0] == -1);
  CHECK(test.algorithm.impact_parameters.chi2[0] == -1);

  Pairing pairing{{{.tx = 0.1F, .chi2_ip = -1, .primary_vertex = none, .is_muon = 1},
                   {.tx = 0.2F, .chi2_ip = -1, .primary_vertex = none},
                   {.tx = 0.3F, .chi2_ip = -1, .primary_vertex = none, .is_muon = 1}}};
  const TwoTrackVertices& vertices = pairing.vertices();
  REQUIRE(vertices.size() == 1);
  CHECK(vertices.track[1][0] == 2);
  CHECK(vertices.primary_vertex[0] == none);
}

TEST_CASE("the vertex of two skew tracks lies between them, nearer the more precise one") {
  // Seen along y, they cross at x = 1, z = 20.
  Pairing test{{{.x = -3, .y = 0.04F, .z = 0, .tx = 0.2F, .chi2_ip = 30, .primary_vertex = 4},
                {.x = 2, .y = 0, .z = 10, .tx = -0.1F, .var_position = 3 * variance, .primary_vertex = 2}}};
  const TwoTrackVertices& vertices = test.vertices();
  REQUIRE(vertices.size() == 1);
  CHECK(vertices.primary_vertex[0] == 4);
  CHECK(vertices.x[0] == Approx(1));
  CHECK(vertices.y[0] == Approx(0.03));
  CHECK(vertices.z[0] == Approx(20));
  CHECK(vertices.doca[0] == Approx(0.04));
  CHECK(vertices.chi2[0] == Approx(4));
}

TEST_CASE("each vertex solves the normal equations of its fit") {
  const std::vector<Track> tracks = random_tracks(7);
  Pairing test{tracks};
  const TwoTrackVertices& vertices = test.vertices();
  REQUIRE(vertices.size() == 21);

  for (int row = 0; row < vertices.size(); ++row) {
    const Track& a = tracks[vertices.track[0][row]];
    const Track& b = tracks[vertices.track[1][row]];
    // The closest approach, from the two conditions that the gap is normal to each track.
    const auto along = [](const Track& t, double x, double y, double z) { return t.tx * x + t.ty * y + z; };
    const double aa = along(a, a.tx, a.ty, 1);
    const double ab = along(a, b.tx, b.ty, 1);
    const double bb = along(b, b.tx, b.ty, 1);
    const double gap_a = along(a, b.x - a.x, b.y - a.y, b.z - a.z);
    const double gap_b = along(b, b.x - a.x, b.y - a.y, b.z - a.z);
    const double move_a = (gap_a * bb - gap_b * ab) / (aa * bb - ab * ab);
    const double move_b = (gap_a * ab - gap_b * aa) / (aa * bb - ab * ab);
    const double start_z = (a.z + move_a + b.z + move_b) / 2;
    const double doca = std::hypot(a.x + a.tx * move_a - b.x - b.tx * move_b, a.y + a.ty * move_a - b.y - b.ty * move_b,
                                   a.z + move_a - b.z - move_b);
    CHECK(vertices.doca[row] == Approx(doca).epsilon(1e-3));

    using Triple = std::array<double, 3>;
    std::array<Triple, 3> information{};
    Triple gradient{};
    double chi2 = 0;
    const auto measure = [&](const Track& track, double residual, const Triple& derivative) {
      const double dz = start_z - track.z;
      const double weight = 1 / (track.var_position + 2 * dz * track.cov_position_slope + dz * dz * track.var_slope);
      chi2 += weight * residual * residual;
      for (int i = 0; i < 3; ++i) {
        gradient.at(i) += weight * residual * derivative.at(i);
        for (int j = 0; j < 3; ++j) information.at(i).at(j) += weight * derivative.at(i) * derivative.at(j);
      }
    };
    for (const Track& track : {a, b}) {
      const double dz = static_cast<double>(vertices.z[row]) - track.z;
      measure(track, track.x + track.tx * dz - vertices.x[row], {-1, 0, track.tx});
      measure(track, track.y + track.ty * dz - vertices.y[row], {0, -1, track.ty});
    }
    CHECK(vertices.chi2[row] == Approx(chi2).epsilon(1e-3));

    const std::array<Triple, 3> covariance{{{vertices.var_x[row], vertices.cov_xy[row], vertices.cov_xz[row]},
                                            {vertices.cov_xy[row], vertices.var_y[row], vertices.cov_yz[row]},
                                            {vertices.cov_xz[row], vertices.cov_yz[row], vertices.var_z[row]}}};
    const auto dot = [](const Triple& u, const Triple& v) { return u[0] * v[0] + u[1] * v[1] + u[2] * v[2]; };
    for (int i = 0; i < 3; ++i) {
      CHECK(std::abs(dot(covariance.at(i), gradient)) < 0.01 * std::sqrt(covariance.at(i).at(i)));
      for (int j = 0; j < 3; ++j) CHECK(dot(covariance.at(i), information.at(j)) == Approx(i == j).margin(0.01));
    }
  }
}

TEST_CASE("the order of two tracks changes no bit of their vertex") {
  const std::vector<Track> tracks = random_tracks(20);
  Pairing forwards{tracks};
  Pairing backwards{{tracks.rbegin(), tracks.rend()}};
  const TwoTrackVertices& one = forwards.vertices();
  const TwoTrackVertices& other = backwards.vertices();
  REQUIRE(one.size() == 190);
  REQUIRE(other.size() == 190);

  for (int row = 0; row < one.size(); ++row) {
    const int first = 19 - one.track[1][row];
    const int second = 19 - one.track[0][row];
    const int mirror = first * (39 - first) / 2 + second - first - 1;
    REQUIRE((other.track[0][mirror] == first && other.track[1][mirror] == second));
    CHECK(one.primary_vertex[row] == other.primary_vertex[mirror]);
    using V = TwoTrackVertices;
    for (const auto column : {&V::x, &V::y, &V::z, &V::var_x, &V::cov_xy, &V::var_y, &V::cov_xz, &V::cov_yz, &V::var_z,
                              &V::chi2, &V::doca}) {
      CHECK(std::bit_cast<int>((one.*column)[row]) == std::bit_cast<int>((other.*column)[mirror]));
    }
  }
}

TEST_CASE("the preselection of tracks and of pairs") {
  CHECK(paired({}, {.p = 2020 * MeV}));
  CHECK_FALSE(paired({}, {.p = 2000 * MeV}));  // pT = 199 MeV
  CHECK_FALSE(paired({}, {.p = 2000 * MeV, .is_muon = 1}));
  CHECK(paired({}, {.chi2_per_ndf = 2.5F, .chi2_ip = 9}));
  CHECK_FALSE(paired({}, {.chi2_ip = 8.9F}));
  CHECK_FALSE(paired({}, {.chi2_per_ndf = 2.6F}));
  CHECK(paired({}, {.chi2_per_ndf = 100, .chi2_ip = 0, .is_muon = 1}));
  CHECK_FALSE(paired({}, {.chi2_per_ndf = 101, .is_muon = 1}));

  CHECK(paired({.chi2_ip = 15}, {.chi2_ip = 15}));
  CHECK(paired({.chi2_ip = 16}, {.chi2_ip = 15, .primary_vertex = 1}));
  CHECK_FALSE(paired({.chi2_ip = 15}, {.chi2_ip = 15, .primary_vertex = 1, .is_muon = 1}));
  CHECK(paired({.chi2_ip = 15, .is_muon = 1}, {.chi2_ip = 15, .primary_vertex = 1, .is_muon = 1}));
}

TEST_CASE("without muon identification, displaced tracks are still paired") {
  Pairing test{{{.tx = 0.1F}, {.tx = 0.2F, .chi2_ip = 0, .is_muon = 1}, {.tx = 0.3F}}};
  CHECK(test.vertices().size() == 3);
  test.rows(test.algorithm.muons, 0);
  CHECK(test.vertices().size() == 1);
}

TEST_CASE("parallel tracks have no vertex, and nearly parallel ones a finite one") {
  CHECK(Pairing{{{.x = 0}, {.x = 1}}}.vertices().size() == 0);
  CHECK(Pairing{{{.x = 0}, {.x = 1, .ty = 1e-30F}}}.vertices().size() == 0);
  CHECK(Pairing{{}}.vertices().size() == 0);

  Pairing test{{{.var_slope = 1e-5F}, {.x = 1, .y = 30, .ty = 2e-7F, .var_slope = 1e-5F}}};
  const TwoTrackVertices& vertices = test.vertices();
  REQUIRE(vertices.size() == 1);
  CHECK(vertices.z[0] == Approx(-1.5e8).epsilon(1e-3));
  CHECK(std::isfinite(vertices.var_x[0] + vertices.var_z[0] + vertices.chi2[0] + vertices.doca[0]));
}

TEST_CASE("too many pairs are an overflow") {
  Pairing test{random_tracks(10)};
  test.limit(test.algorithm.two_track_vertices, 45);
  CHECK(test.run() == Outcome::done);
  test.limit(test.algorithm.two_track_vertices, 44);
  CHECK(test.run() == Outcome::overflow);
}

}  // namespace
}  // namespace winnow::testing
