// Particles are aimed at chosen points of the ECAL, and the networks are small enough to work out on paper.
#include <cmath>
#include <random>

#include "device/calo/find_bremsstrahlung.h"
#include "device/calo/find_photons.h"
#include "device/calo/identify_electrons.h"
#include "device/calo/match_tracks_to_clusters.h"
#include "device/calo/pair_photons.h"
#include "device/selections/attach_photons.h"
#include "host/geometry/read_ecal.h"
#include "input/detector/built_in_detector.h"
#include "tests/support/catch.h"
#include "tests/support/harness.h"

namespace winnow::testing {
namespace {

/// More than a team, and no multiple of a vector's width.
constexpr int particle_count = 71;
constexpr double outer_side = 121.9 * mm;

double draw_between(std::mt19937& random, double low, double high) {
  return low + (high - low) * static_cast<double>(random()) / std::mt19937::max();
}

/// A point on the plane of the showers: 7 of 25 radiation lengths behind the leaning front face.
struct ShowerPoint {
  double x;
  double y;

  double z() const { return 12603 + 432 * 7. / 25 + 3.601e-3 * y; }
  double sin_theta() const { return std::hypot(x, y) / std::hypot(x, y, z()); }
};

struct Showers {
  explicit Showers(Conditions& conditions) : ecal(conditions.ecal) {
    static const GeometryFiles files = built_in_detector(-1);
    read_ecal(files.open("ecal_geometry.bin"), ecal);
    conditions.ecal_noise.rms.fill(50 * MeV);
  }

  /// By a search through all the cells' centres.
  int cell_under(ShowerPoint point) const {
    const auto found = std::ranges::find_if(ecal.cell, [&](const EcalGeometry::Cell& cell) {
      return std::abs(cell.x - point.x) < cell.size / 2 && std::abs(cell.y - point.y) < cell.size / 2;
    });
    return found == ecal.cell.end() ? none : static_cast<int>(found - ecal.cell.begin());
  }

  /// Takes the three areas and the four quadrants in turn. It keeps clear of their borders, and of a cell's edges and
  /// middle lines.
  ShowerPoint aim(int particle) {
    const auto [x, y] = std::array<ShowerPoint, 3>{{{3600, 2900}, {1750, 1000}, {800, 550}}}.at(particle % 3);
    const EcalGeometry::Cell& cell =
        ecal.cell.at(cell_under({(particle % 2 == 0 ? x : -x) * draw_between(random, 0.7, 1),
                                 (particle % 4 < 2 ? y : -y) * draw_between(random, 0.3, 1)}));
    const auto offset = [&] {
      const double side = random() % 2 == 0 ? cell.size : -cell.size;
      return side * draw_between(random, 0.1, 0.4);
    };
    return {cell.x + offset(), cell.y + offset()};
  }

  /// Some cells are below the pedestal.
  void fill_at_random(EcalDigits& digits) {
    for (int cell = 0; cell < EcalGeometry::cells; ++cell) digits.adc[cell] = static_cast<int>(random() % 100) - 5;
  }

  double energy_in(const EcalDigits& digits, int cell) const {
    return std::max(ecal.gain.at(cell) * (digits.adc[cell] - 0.4), 0.);
  }

  /// Of the cells whose centres are less than a side away in both x and y.
  double energy_around(const EcalDigits& digits, ShowerPoint point) const {
    double sum = 0;
    for (int index = 0; const EcalGeometry::Cell& cell : ecal.cell) {
      if (std::abs(cell.x - point.x) < cell.size && std::abs(cell.y - point.y) < cell.size)
        sum += energy_in(digits, index);
      ++index;
    }
    return sum;
  }

  EcalGeometry& ecal;
  std::mt19937 random{1};
};

template <class Algorithm>
struct ShowerTest : Harness<Algorithm>, Showers {
  ShowerTest() : Showers(Harness<Algorithm>::conditions()) {}
};

struct ClusterMatchTest : ShowerTest<MatchTracksToClusters> {
  void add_track(ShowerPoint point) {
    const int row = algorithm.tracks.size();
    LongTracks& tracks = rows(algorithm.tracks, row + 1);
    tracks.z[row] = 9400;
    tracks.tx[row] = draw_between(random, -0.3, 0.3);
    tracks.ty[row] = draw_between(random, -0.2, 0.2);
    tracks.x[row] = point.x - tracks.tx[row] * (point.z() - tracks.z[row]);
    tracks.y[row] = point.y - tracks.ty[row] * (point.z() - tracks.z[row]);
  }

  void add_cluster(double x, double y) {
    const int row = algorithm.clusters.size();
    rows(algorithm.clusters, row + 1).x[row] = x;
    algorithm.clusters.y[row] = y;
  }
};

TEST_CASE("a track is matched to the nearest cluster around the end of its straight line") {
  ClusterMatchTest test;
  const CaloMatches& matches = test.algorithm.calo_matches;
  REQUIRE(test.run() == Outcome::done);
  CHECK(matches.size() == 0);

  std::vector<ShowerPoint> points;
  for (int track = 0; track < particle_count; ++track) {
    const ShowerPoint point = points.emplace_back(test.aim(track));
    test.add_track(point);
    // The nearer of the two comes first for some tracks, and last for others.
    test.add_cluster(point.x + (track % 2 == 0 ? 1 : 3), point.y);
    test.add_cluster(point.x, point.y - 2);
  }
  REQUIRE(test.run() == Outcome::done);
  REQUIRE(matches.size() == particle_count);
  for (int track = 0; track < particle_count; ++track) {
    CAPTURE(track);
    CHECK(std::hypot(matches.x[track] - points[track].x, matches.y[track] - points[track].y) < 0.1 * mm);
    CHECK(matches.cell[track] == test.cell_under(points[track]));
    CHECK(matches.cluster[track] == 2 * track + track % 2);
  }

  test.rows(test.algorithm.clusters, 0);
  REQUIRE(test.run() == Outcome::done);
  CHECK(std::count(matches.cluster.data(), matches.cluster.data() + matches.size(), none) == particle_count);
}

TEST_CASE("a track's cluster is within one side of the struck cell, and outside the ECAL it has none") {
  ClusterMatchTest test;
  for (int track = 0; track < 6; ++track) {
    const ShowerPoint point = test.aim(track);
    const double distance = (track < 3 ? 0.98 : 1.02) * outer_side / (1 + track % 3);
    test.add_track(point);
    test.add_cluster(point.x + 0.6 * distance, point.y - 0.8 * distance);
  }
  for (const ShowerPoint outside : {ShowerPoint{310, 20}, ShowerPoint{3920, 20}}) {
    test.add_track(outside);
    test.add_cluster(outside.x, outside.y);
  }
  const auto matched = [&] {
    REQUIRE(test.run() == Outcome::done);
    const CaloMatches& matches = test.algorithm.calo_matches;
    return std::vector(matches.cluster.data(), matches.cluster.data() + matches.size());
  };
  CHECK(matched() == std::vector{0, 1, 2, none, none, none, none, none});
  test.algorithm.max_distance = 1.04F;
  CHECK(matched() == std::vector{0, 1, 2, 3, 4, 5, none, none});
  CHECK(test.algorithm.calo_matches.cell[6] == none);
  CHECK(test.algorithm.calo_matches.cell[7] == none);
}

TEST_CASE("bremsstrahlung is what the four cells straight ahead of a forward Velo track hold") {
  ShowerTest<FindBremsstrahlung> test;
  const EcalDigits& digits = test.algorithm.digits;
  const Bremsstrahlung& found = test.algorithm.bremsstrahlung;
  test.fill_at_random(test.algorithm.digits);
  REQUIRE(test.run() == Outcome::done);
  CHECK(found.size() == 0);

  std::vector<std::pair<ShowerPoint, double>> expected;
  const auto expect_sum = [&](ShowerPoint point, std::initializer_list<ShowerPoint> places) {
    double energy = 0;
    for (const ShowerPoint place : places) energy += test.energy_in(digits, test.cell_under(place));
    expected.emplace_back(point, energy);
  };
  expect_sum({310, 30}, {});                                     // in the hole, beside a cell
  expect_sum({3890, 100}, {{3890, 100}, {3890, 150}});           // at the rim
  expect_sum({1940, 50}, {{1940, 50}, {1940, 80}, {2000, 60}});  // beside a larger cell, which counts once
  for (int exit = 3; exit < particle_count; ++exit) {
    const ShowerPoint point = test.aim(exit);
    expected.emplace_back(point, test.energy_around(digits, point));
  }

  // The even Velo tracks fly backwards, and the others start at (20, −30, 0).
  test.rows(test.algorithm.tracks, 2 * particle_count);
  EndVeloStates& exits = test.rows(test.algorithm.exits, particle_count);
  for (int exit = 0; exit < particle_count; ++exit) {
    const ShowerPoint point = expected[exit].first;
    exits.velo_track[exit] = 2 * exit + 1;
    exits.x0[exit] = 20;
    exits.y0[exit] = -30;
    exits.tx[exit] = (point.x - 20) / point.z();
    exits.ty[exit] = (point.y + 30) / point.z();
  }
  REQUIRE(test.run() == Outcome::done);
  REQUIRE(found.size() == 2 * particle_count);
  for (int exit = 0; exit < particle_count; ++exit) {
    CAPTURE(exit);
    const auto [point, energy] = expected[exit];
    const double theta = std::atan2(std::hypot(point.x - 20, point.y + 30), point.z());
    CHECK(found.x[2 * exit + 1] == Approx(point.x).margin(0.1 * mm));
    CHECK(found.energy[2 * exit + 1] == Approx(energy));
    CHECK(found.transverse_energy[2 * exit + 1] == Approx(energy * std::sin(theta)));
    CHECK((found.energy[2 * exit] == 0 && found.transverse_energy[2 * exit] == 0));
  }
}

/// Its network gives log-odds of 6r / (1 + r) − 3 for E/p = r: even odds at 1, and a probability of 0.818 at 3.
struct ElectronTest : ShowerTest<IdentifyElectrons> {
  ElectronTest() {
    auto& network = weights(algorithm.network);
    network.weights[0][1] = 2;
    network.output_weights[0] = 3;
    network.output_bias = -3;
    rows(algorithm.bremsstrahlung, particle_count + 1);
  }

  /// Its Velo track is the one in the next row.
  void add_track(ShowerPoint point, double momentum) {
    const int row = algorithm.tracks.size();
    rows(algorithm.tracks, row + 1).velo_track[row] = row + 1;
    rows(algorithm.fitted, row + 1).qop[row] = (row % 2 == 0 ? -1 : 1) / momentum;
    algorithm.fitted.chi2[row] = 24;
    algorithm.fitted.ndf[row] = 8;
    CaloMatches& matches = rows(algorithm.matches, row + 1);
    matches.x[row] = point.x;
    matches.y[row] = point.y;
    matches.cell[row] = cell_under(point);
    matches.cluster[row] = none;
  }

  void radiate(int track, double x, double energy, double transverse_energy) {
    algorithm.bremsstrahlung.x[track + 1] = x;
    algorithm.bremsstrahlung.energy[track + 1] = energy;
    algorithm.bremsstrahlung.transverse_energy[track + 1] = transverse_energy;
  }
};

TEST_CASE("electrons pass a cut on E/p and then the network, and only they recover their bremsstrahlung") {
  ElectronTest test;
  const ElectronIds& ids = test.algorithm.electron_ids;
  test.fill_at_random(test.algorithm.digits);
  REQUIRE(test.run() == Outcome::done);
  CHECK(ids.size() == 0);

  const auto energy_over_p = [](int track) { return std::array{0., 0.39, 0.41, 0.98, 1.02, 2.9, 3.1}.at(track % 7); };
  // Of each five tracks, two radiate a quarter of their momentum. The others' photons are too soft or too near.
  const auto recovery = [](int track) { return track % 5 < 2 ? 1.25 : 1; };
  for (int track = 0; track < particle_count; ++track) {
    const bool is_outside = energy_over_p(track) == 0;
    const ShowerPoint point = is_outside ? ShowerPoint{310, 30} : test.aim(track);
    const double momentum = is_outside ? GeV : test.energy_around(test.algorithm.digits, point) / energy_over_p(track);
    const double cells_apart = std::array{1.55, -1.55, 1.45, -1.45, 5.}.at(track % 5);
    test.add_track(point, momentum);
    test.radiate(track, point.x + cells_apart * outer_side / (1 + track % 3), momentum / 4, track % 5 < 4 ? 76 : 74);
  }

  const auto expect_electrons_above = [&](double min_energy_over_p) {
    REQUIRE(test.run() == Outcome::done);
    REQUIRE(ids.size() == particle_count);
    for (int track = 0; track < particle_count; ++track) {
      CAPTURE(min_energy_over_p, track);
      const bool is_electron = energy_over_p(track) > min_energy_over_p;
      CHECK(ids.energy_over_p[track] == Approx(energy_over_p(track)));
      CHECK(ids.is_electron[track] == (is_electron ? 1 : 0));
      CHECK(ids.recovery[track] == Approx(is_electron ? recovery(track) : 1));
    }
  };
  expect_electrons_above(1);
  test.algorithm.min_probability = 0.818F;
  expect_electrons_above(3);
  test.algorithm.min_probability = 0;
  expect_electrons_above(0.4);
}

TEST_CASE("the electrons' network is told the shower's pattern, the cluster and the track") {
  ElectronTest test;
  test.ecal.pedestal = 0;
  test.ecal.gain.fill(100 * MeV);
  const EcalGeometry::Cell struck = test.ecal.cell.at(test.cell_under({2500, 1500}));
  const auto at = [&](double dx, double dy) {
    return ShowerPoint{struck.x + dx * outer_side, struck.y + dy * outer_side};
  };
  // The track is right of the centre and below it. The nearest four hold 8 GeV, and the other five 1 GeV.
  for (const auto& [dx, dy, adc] :
       {std::array{0, 0, 50}, {1, 0, 10}, {0, -1, 15}, {1, -1, 5}, {-1, 1, 4}, {0, 1, 6}, {2, 0, 99}})
    test.algorithm.digits.adc[test.cell_under(at(dx, dy))] = adc;
  test.add_track(at(9.2, 0.2), 10 * GeV);
  test.add_track(at(0.25, -0.4), 10 * GeV);
  test.radiate(1, 0, 2 * GeV, 200 * MeV);
  test.rows(test.algorithm.clusters, 3).energy[2] = 9.5F * GeV;
  test.algorithm.matches.cluster[1] = 2;
  REQUIRE(test.run() == Outcome::done);

  const ElectronFeatures& features = test.algorithm.electron_features;
  REQUIRE(features.size() == 1);
  CHECK(features.track[0] == 1);
  // An energy E comes as E / (p + E). The mean of the four is 15/80 of a cell to the right and 20/80 down.
  const std::array<double, ElectronFeatures::count> expected{
      std::log(0.1),        8. / 18,         5. / 15,        1. / 11, 0.5 / 10.5,
      9.5 / 19.5,           0.25 - 15. / 80, 0.4 - 20. / 80, 0.25,    0.4,
      std::log(outer_side), std::log(0.005), 2. / 12,        3. / 4};
  for (int feature = 0; feature < ElectronFeatures::count; ++feature) {
    CAPTURE(feature);
    CHECK(features.value[feature][0] == Approx(expected.at(feature)).margin(1e-4));
  }
}

/// Until a test gives them weights, the networks correct nothing.
struct PhotonTest : ShowerTest<FindPhotons> {
  /// Returns the centre of its seed.
  ShowerPoint add_cluster(ShowerPoint point, double energy) {
    const int row = algorithm.clusters.size();
    CaloClusters& clusters = rows(algorithm.clusters, row + 1);
    clusters.seed[row] = cell_under(point);
    clusters.first_cell[row] = algorithm.cells.size();
    clusters.energy[row] = energy;
    clusters.seed_share[row] = 0.01 * row;
    return {ecal.cell.at(clusters.seed[row]).x, ecal.cell.at(clusters.seed[row]).y};
  }

  void add_cell(ShowerPoint point, double energy) {
    const int row = algorithm.cells.size();
    rows(algorithm.cells, row + 1).cell[row] = cell_under(point);
    algorithm.cells.energy[row] = energy;
  }

  std::vector<int> photon_clusters() {
    REQUIRE(run() == Outcome::done);
    return {algorithm.photons.cluster.data(), algorithm.photons.cluster.data() + algorithm.photons.size()};
  }
};

TEST_CASE("a photon flies from the origin to its corrected place, with the corrected energy of 3x3 cells") {
  PhotonTest test;
  CHECK(test.photon_clusters().empty());

  // The energy grows by a tenth. The place moves outwards by half the root of the next cell's share.
  test.weights(test.algorithm.energy_network).output_bias = std::log(1.1F);
  test.weights(test.algorithm.position_network).weights[0][5] = 1;
  test.weights(test.algorithm.position_network).output_weights[0] = 0.5F;
  test.ecal.seed_offset.fill(30 * MeV);
  const auto energy_of = [](int cluster) { return (20. + cluster) * GeV; };
  std::vector<ShowerPoint> places;
  for (int cluster = 0; cluster < particle_count; ++cluster) {
    const ShowerPoint seed = test.add_cluster(test.aim(cluster), 1.2 * energy_of(cluster));
    const auto outwards = [&](double dx, double dy) {
      const double side = outer_side / (1 + cluster % 3);
      return ShowerPoint{seed.x + dx * std::copysign(side, seed.x), seed.y + dy * std::copysign(side, seed.y)};
    };
    for (const auto& [dx, dy, percent] : {std::array{0, 0, 70}, {1, 0, 16}, {0, 1, 4}, {-1, -1, 10}, {-2, 0, 20}})
      test.add_cell(outwards(dx, dy), 0.01 * percent * energy_of(cluster));
    places.push_back(outwards(0.2, 0.1));
  }

  REQUIRE(test.photon_clusters().size() == particle_count);
  const Photons& photons = test.algorithm.photons;
  for (int photon = 0; photon < particle_count; ++photon) {
    CAPTURE(photon);
    const ShowerPoint place = places[photon];
    CHECK(photons.cluster[photon] == photon);
    CHECK(photons.seed_share[photon] == Approx(0.01 * photon));
    CHECK(std::hypot(photons.px[photon], photons.py[photon], photons.pz[photon]) ==
          Approx(1.1 * energy_of(photon) + 30 * MeV));
    CHECK(photons.px[photon] / photons.pz[photon] == Approx(place.x / place.z()));
    CHECK(photons.py[photon] / photons.pz[photon] == Approx(place.y / place.z()));
  }
}

TEST_CASE("the photons' networks are told the cells' shares outwards from the beam, and again with x and y exchanged") {
  PhotonTest test;
  // The seed is in the corner of the middle area, so its neighbours outwards are twice as large.
  constexpr double side = outer_side / 2;
  const ShowerPoint seed = test.add_cluster({-31.5 * side, 19.5 * side}, 10 * GeV);
  test.add_cell(seed, 6.4 * GeV);
  test.add_cell({seed.x - side, seed.y}, 2.5 * GeV);
  test.add_cell({seed.x, seed.y + side}, 0.9 * GeV);
  test.add_cell({seed.x - side, seed.y + side}, 0.1 * GeV);
  test.add_cell({seed.x + side, seed.y}, 0.1 * GeV);
  REQUIRE(test.photon_clusters().size() == 1);

  const double slope_x = 31.5 * side / 12603;
  const double slope_y = 19.5 * side / 12603;
  constexpr double shower_maximum_z = 12650.5;
  const double softness = 1 / (1 + 10 * std::hypot(seed.x, seed.y) / std::hypot(seed.x, seed.y, shower_maximum_z));
  const double noise_share = 50. / 10050;
  using Features = std::array<double, PhotonFeatures::count>;
  const Features plain{0, 0, 0, 0.1, 0.8, 0.5, 0, 0.3, 0.1, slope_x, slope_y, 0.5, softness, noise_share};
  const Features exchanged{0, 0.1, 0, 0, 0.8, 0.3, 0, 0.5, 0.1, slope_y, slope_x, 0.5, softness, noise_share};
  const PhotonFeatures& features = test.algorithm.photon_features;
  CHECK(features.energy[0] == Approx(10 * GeV));
  for (int feature = 0; feature < PhotonFeatures::count; ++feature) {
    CAPTURE(feature);
    CHECK(features.value[feature][0] == Approx(plain.at(feature)).epsilon(1e-3));
    CHECK(features.transposed[feature][0] == Approx(exchanged.at(feature)).epsilon(1e-3));
  }
}

TEST_CASE("a photon needs transverse energy before and after its correction, and no track that accounts for it") {
  PhotonTest test;
  const ShowerPoint point{20.5 * outer_side, -12.5 * outer_side};
  for (const double et : {328, 338, 395, 405, 2000, 2000}) {
    test.add_cluster(point, et / point.sin_theta());
    test.add_cell(point, et / point.sin_theta());
  }
  CHECK(test.photon_clusters() == std::vector{3, 4, 5});
  test.weights(test.algorithm.energy_network).output_bias = std::log(2.F);
  CHECK(test.photon_clusters() == std::vector{1, 2, 3, 4, 5});

  LongTracks& tracks = test.rows(test.algorithm.tracks, 4);
  CaloMatches& matches = test.rows(test.algorithm.matches, 4);
  for (int track = 0; track < 4; ++track) {
    matches.cluster[track] = std::array{5, none, 4, 5}.at(track);
    tracks.qop[track] = 1 / (std::array{-0.69, 1., -0.71, 0.69}.at(track) * test.algorithm.clusters.energy[5]);
  }
  CHECK(test.photon_clusters() == std::vector{1, 2, 3, 5});
  test.algorithm.veto_share = 0.68F;
  CHECK(test.photon_clusters() == std::vector{1, 2, 3});
}

TEST_CASE("narrow photons are paired if their summed pT is enough") {
  Harness<PairPhotons> test(particle_count * particle_count / 2);
  using Pairs = std::vector<std::array<int, 2>>;
  const auto pairs_of = [&](int photon_count) {
    test.rows(test.algorithm.photons, photon_count);
    REQUIRE(test.run() == Outcome::done);
    const Diphotons& found = test.algorithm.diphotons;
    Pairs pairs;
    for (int row = 0; row < found.size(); ++row) pairs.push_back({found.photon[0][row], found.photon[1][row]});
    return pairs;
  };

  // The first has exactly 1 GeV with the second, and just less with the third. The fourth is just too wide.
  std::vector<std::array<double, 3>> px_py_share{{900, 0, 0.5}, {-300, 800, 0.5}, {-300, 799, 1}, {5000, 0, 0.49}};
  std::mt19937 random(1);
  while (px_py_share.size() < particle_count) {
    px_py_share.push_back(
        {draw_between(random, -1000, 1000), draw_between(random, -1000, 1000), draw_between(random, 0.3, 1)});
  }
  Photons& photons = test.algorithm.photons;
  Pairs expected;
  for (int first = 0; first < particle_count; ++first) {
    const auto [px, py, share] = px_py_share[first];
    photons.px[first] = px;
    photons.py[first] = py;
    photons.seed_share[first] = share;
    for (int second = first + 1; second < particle_count; ++second) {
      const auto [other_px, other_py, other_share] = px_py_share[second];
      if (std::hypot(px + other_px, py + other_py) >= GeV && std::min(share, other_share) >= 0.5)
        expected.push_back({first, second});
    }
  }
  CHECK(pairs_of(0).empty());
  CHECK(pairs_of(1).empty());
  CHECK(pairs_of(4) == Pairs{{0, 1}, {1, 2}});
  test.limit(test.algorithm.diphotons, static_cast<int>(expected.size()));
  CHECK(pairs_of(particle_count) == expected);
  test.limit(test.algorithm.diphotons, static_cast<int>(expected.size()) - 1);
  CHECK(test.run() == Outcome::overflow);
}

TEST_CASE("a vertex gets the hard photon that completes its parent's momentum") {
  Harness<AttachPhotons> test;
  const VertexPhotons& attached = test.algorithm.vertex_photons;
  // The first is just too soft, and the second is nearly the same.
  constexpr int photon_count = 5;
  Photons& photons = test.rows(test.algorithm.photons, photon_count);
  for (int row = 0; const auto& [px, py] : {std::array{894, 1192}, {906, 1208}, {-2000, 0}, {0, -3000}, {4000, -900}}) {
    photons.px[row] = px;
    photons.py[row] = py;
    photons.pz[row++] = 20 * GeV;
  }
  REQUIRE(test.run() == Outcome::done);
  CHECK(attached.size() == 0);

  PrimaryVertices& primaries = test.rows(test.algorithm.primaries, 2);
  primaries.x[1] = 1;
  primaries.y[1] = -2;
  primaries.z[1] = 40;
  FittedTracks& tracks = test.rows(test.algorithm.tracks, 2 * particle_count);
  TwoTrackVertices& vertices = test.rows(test.algorithm.vertices, particle_count);
  std::mt19937 random(1);
  for (int vertex = 0; vertex < particle_count; ++vertex) {
    const int photon = vertex % photon_count;
    std::array<double, 3> parent{photons.px[photon], photons.py[photon], photons.pz[photon]};
    for (const int leg : {0, 1}) {
      const int track = vertices.track[leg][vertex] = 2 * vertex + leg;
      const std::array p{draw_between(random, -GeV, GeV), draw_between(random, -GeV, GeV),
                         draw_between(random, 5 * GeV, 30 * GeV)};
      tracks.tx[track] = p[0] / p[2];
      tracks.ty[track] = p[1] / p[2];
      tracks.qop[track] = (leg == 0 ? 1 : -1) / std::hypot(p[0], p[1], p[2]);
      for (const int axis : {0, 1, 2}) parent.at(axis) += p.at(axis);
    }
    const int primary = vertex % 3 - 1;  // some have none
    const int origin = std::max(primary, 0);
    constexpr double flight_per_momentum = 0.2 * mm / GeV;
    vertices.primary_vertex[vertex] = primary;
    vertices.x[vertex] = primaries.x[origin] + flight_per_momentum * parent[0];
    vertices.y[vertex] = primaries.y[origin] + flight_per_momentum * parent[1];
    vertices.z[vertex] = primaries.z[origin] + flight_per_momentum * parent[2];
  }

  const auto expect_for_each_true_photon = [&](std::array<int, photon_count> chosen) {
    REQUIRE(test.run() == Outcome::done);
    std::vector<int> expected(particle_count, none);
    for (int vertex = 0; vertex < particle_count; ++vertex) {
      if (vertices.primary_vertex[vertex] != none) expected[vertex] = chosen.at(vertex % photon_count);
    }
    CHECK(std::vector(attached.photon.data(), attached.photon.data() + attached.size()) == expected);
  };
  expect_for_each_true_photon({1, 1, 2, 3, 4});
  test.algorithm.min_et = 1480 * MeV;
  expect_for_each_true_photon({0, 1, 2, 3, 4});
  test.algorithm.min_et = 4200 * MeV;
  expect_for_each_true_photon({none, none, none, none, none});
  test.algorithm.min_et = 0;
  test.rows(photons, 0);
  expect_for_each_true_photon({none, none, none, none, none});
}

TEST_CASE("a vertex's photon is chosen by the angle to the flight, not by the momentum across it") {
  Harness<AttachPhotons> test;
  test.rows(test.algorithm.primaries, 1);
  std::fill_n(test.rows(test.algorithm.tracks, 2).qop.data(), 2, 1 / (5 * GeV));
  test.rows(test.algorithm.vertices, 1).z[0] = 10 * mm;
  test.algorithm.vertices.track[1][0] = 1;
  // With 10 GeV along the flight, the sums miss it by 100, 30 and 40 mrad.
  Photons& photons = test.rows(test.algorithm.photons, 3);
  std::ranges::copy(std::array{2 * GeV, 3 * GeV, -4 * GeV}, photons.px.data());
  std::ranges::copy(std::array{10 * GeV, 90 * GeV, 90 * GeV}, photons.pz.data());
  REQUIRE(test.run() == Outcome::done);
  CHECK(test.algorithm.vertex_photons.photon[0] == 1);
}

}  // namespace
}  // namespace winnow::testing
