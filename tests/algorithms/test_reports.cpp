#include <cmath>
#include <random>

#include "device/event_model/lhcb_id.h"
#include "device/reports/count_luminosity.h"
#include "device/reports/report_tracks.h"
#include "host/geometry/read_ecal.h"
#include "input/detector/built_in_detector.h"
#include "tests/support/catch.h"
#include "tests/support/harness.h"

namespace winnow::testing {
namespace {

/// More than a team, and no multiple of a vector's width.
constexpr int reported_count = 71;

template <class T>
std::vector<std::remove_const_t<T>> first_values(const Column<T>& column, int count) {
  return {column.data(), column.data() + count};
}

template <class T, int Count>
std::vector<T> values_in_row(const Columns<T, Count>& columns, int row) {
  std::vector<T> values(Count);
  for (int column = 0; column < Count; ++column) values[column] = columns[column][row];
  return values;
}

/// An empty luminosity event, with the beam at (1, −2).
struct LuminosityTest : Harness<CountLuminosity> {
  LuminosityTest() {
    rows(algorithm.odin, 1).event_type[0] = 0x8;
    set_beam(algorithm.states, {1, -2});
  }

  /// A track and a vertex at this distance from the beam.
  void add(double radius, double z, double eta = 3.5) {
    const int row = algorithm.states.size();
    VeloStates& states = rows(algorithm.states, row + 1);
    PrimaryVertices& vertices = rows(algorithm.vertices, row + 1);
    const double phi = row;
    states.x[row] = vertices.x[row] = 1 - radius * std::sin(phi);
    states.y[row] = vertices.y[row] = -2 + radius * std::cos(phi);
    states.z[row] = vertices.z[row] = z;
    states.tx[row] = std::cos(phi) / std::sinh(eta);
    states.ty[row] = std::sin(phi) / std::sinh(eta);
    const int exit = algorithm.exits.size();
    if (eta > 0) rows(algorithm.exits, exit + 1).velo_track[exit] = row;
  }

  const LuminosityCounters& count() {
    REQUIRE(run() == Outcome::done);
    return algorithm.luminosity_counters;
  }
};

TEST_CASE("only luminosity events are counted, and an empty one counts nothing") {
  LuminosityTest test;
  test.algorithm.odin.event_type[0] = 0xFFF7;
  CHECK(test.run() == Outcome::rejected);
  test.algorithm.odin.event_type[0] = 0xC;
  test.algorithm.vertices.z[0] = 50;  // beyond the table's end
  const LuminosityCounters& found = test.count();
  for (const Column<int>& counts : {found.count, found.tracks_by_eta, found.scifi_hits, found.muon_digits})
    CHECK(first_values(counts, counts.size()) == std::vector<int>(counts.size()));
  for (const Column<float>& values : {found.vertex_position, found.ecal_energy, found.ecal_transverse_energy})
    CHECK(first_values(values, values.size()) == std::vector<float>(values.size()));
}

TEST_CASE("the fiducial volume is a cylinder about the beam, and the event's number picks the vertex") {
  LuminosityTest test;
  // Of each seven, four are inside. The last one is too.
  for (int row = 0; row < reported_count; ++row)
    test.add(std::array{2.95, 2.95, 0., 0., 3.05, 0., 0.}.at(row % 7),
             std::array{0, 9, 299, -299, 0, 301, -301}.at(row % 7));
  test.rows(test.algorithm.vertices, 12);
  test.rows(test.algorithm.muon_stubs, 3);
  CHECK(first_values(test.count().count, 5) == std::vector{71, 41, 12, 8, 3});
  test.algorithm.fiducial_radius = 3.1F * mm;
  CHECK(first_values(test.count().count, 5) == std::vector{71, 51, 12, 10, 3});
  test.algorithm.fiducial_z = 298 * mm;
  CHECK(first_values(test.count().count, 5) == std::vector{71, 31, 12, 6, 3});

  test.event().id.event = 12'000'000'002;
  CHECK(first_values(test.count().vertex_position, 3) == std::vector<float>{1, -2, 299});
  ++test.event().id.event;
  CHECK(first_values(test.count().vertex_position, 3) == std::vector<float>{1, -2, -299});
  CHECK(first_values(test.count().vertex_z, 10) == std::vector<float>{-299, 0, 301, -301, 0, 9, 299, -299, 0, 0});
}

TEST_CASE("Velo hits are counted by plane, on the inner and on the outer sensors") {
  LuminosityTest test;
  VeloHits& hits = test.rows(test.algorithm.velo_hits, 6);
  for (int hit = 0; const int sensor : {0, 2, 6, 7, 8, 207}) hits.id[hit++] = 0x2003FFFF | sensor << 18;
  std::vector<int> expected(52);
  expected[0] = 3;
  expected[1] = expected[2] = expected[51] = 1;
  CHECK(first_values(test.count().velo_hits, 52) == expected);
}

TEST_CASE("Velo tracks are counted by eta, which is negative unless they fly to the magnet") {
  LuminosityTest test;
  // Each edge has one more track just below it than the edge before, and ten just above.
  for (int below = 1; const double edge : {-4, -3, -2, 2, 3, 4, 5}) {
    for (int track = 0; track < below + 10; ++track) test.add(0, 0, track < below ? edge - 0.01 : edge + 0.01);
    ++below;
  }
  test.add(0, 0, HUGE_VAL);  // along the beam
  CHECK(first_values(test.count().tracks_by_eta, 8) == std::vector{1, 12, 13, 14, 15, 16, 17, 11});
}

TEST_CASE("SciFi hits are counted by station, side and module, and muon digits by region") {
  LuminosityTest test;
  std::mt19937 random(1);
  const auto below = [&](int end) { return static_cast<int>(random() % end); };
  std::vector<int> by_module(36);
  ScifiHits& hits = test.rows(test.algorithm.scifi_hits, 7 * reported_count);
  for (int hit = 0; hit < hits.size(); ++hit) {
    const auto [station, layer, quarter, module, cell] =
        std::array{below(3), below(4), below(4), below(6), below(2048)};
    hits.id[hit] = lhcb_id::scifi_tag | (station + 1) << 18 | layer << 16 | quarter << 14 | module << 11 | cell;
    ++by_module[12 * station + 6 * (quarter % 2) + module];
  }
  std::vector<int> by_region(16);
  for (int region = 0; region < 16; ++region)
    test.algorithm.muon_hits.digit_count[region] = by_region[region] = below(500);

  const LuminosityCounters& found = test.count();
  CHECK(first_values(found.scifi_hits, 36) == by_module);
  CHECK(first_values(found.muon_digits, 16) == by_region);
}

TEST_CASE("the ECAL's energy is summed with its negative noise and without its absent cells") {
  LuminosityTest test;
  EcalGeometry& ecal = test.conditions().ecal;
  read_ecal(built_in_detector(-1).open("ecal_geometry.bin"), ecal);
  std::mt19937 random(1);
  double total = 0;
  std::array<double, 6> transverse{};
  for (int cell = 0; cell < EcalGeometry::cells; ++cell) {
    const int adc = cell % 10 == 3 ? EcalDigits::absent : static_cast<int>(random() % 30) - 9;
    test.algorithm.ecal_digits.adc[cell] = adc;
    if (adc == EcalDigits::absent) continue;
    const double x = ecal.cell.at(cell).x;
    const double y = ecal.cell.at(cell).y;
    const double energy = ecal.gain.at(cell) * (adc - 0.4);
    const int area = std::abs(x) > 1950 || std::abs(y) > 1219 ? 0 : std::abs(x) > 975 || std::abs(y) > 731 ? 1 : 2;
    total += energy;
    transverse.at(2 * area + (y > 0 ? 1 : 0)) += energy * std::hypot(x, y) / std::hypot(x, y, 12650.5 + 3.601e-3 * y);
  }

  // Each cell is rounded to 1/64 MeV, which over all of them is 0.35 MeV RMS.
  const LuminosityCounters& found = test.count();
  CHECK(std::abs(found.ecal_energy[0] - total) < 2 * MeV);
  for (int part = 0; part < 6; ++part) {
    CAPTURE(part);
    CHECK(std::abs(found.ecal_transverse_energy[part] - transverse.at(part)) < 1 * MeV);
  }
}

/// Each value names its row. The hits' IDs are their rows plus 1000 in the Velo, 2000 in the UT and 3000 in the SciFi.
struct TrackReportTest : Harness<ReportTracks> {
  static constexpr int hit_count = 200;

  TrackReportTest() {
    bits().decisions()[2] = 0x10;
    FittedTracks& fitted = rows(algorithm.fitted, reported_count);
    for (int track = 0; track < reported_count; ++track) {
      for (int value = 0; Column<float> column : {fitted.z, fitted.x, fitted.y, fitted.tx, fitted.ty, fitted.qop})
        column[track] = 10 * track + value++;
      fitted.chi2[track] = 12;
      fitted.ndf[track] = track % 5;
    }
    for (int hit = 0; hit < hit_count; ++hit) {
      rows(algorithm.velo_hits, hit_count).id[hit] = 1000 + hit;
      rows(algorithm.ut_hits, hit_count).id[hit] = 2000 + hit;
      rows(algorithm.scifi_hits, hit_count).id[hit] = 3000 + hit;
    }
  }

  /// Gives a row the hit `first` in its first layer and `last` in its last, and no others.
  template <int Layers>
  static void set_hits(Columns<int, Layers>& hits, int row, int first, int last) {
    for (int layer = 0; layer < Layers; ++layer)
      hits[layer][row] = layer == 0 ? first : layer == Layers - 1 ? last : none;
  }

  /// The even ones have no UT hit.
  void make_long_tracks() {
    LongTracks& tracks = rows(algorithm.long_tracks, reported_count);
    for (int track = 0; track < reported_count; ++track) {
      const int velo = tracks.velo_track[track] = track + 1;
      set_hits(rows(algorithm.velo_tracks, velo + 1).hit, velo, velo, none);
      set_hits(tracks.ut_hit, track, none, track % 2 == 0 ? none : track);
      set_hits(tracks.scifi_hit, track, track, 100 + track);
    }
  }

  std::vector<int> hits_of(int track) const {
    const Column<int>& first = algorithm.reported_tracks.first_hit;
    const int* const ids = algorithm.reported_hits.id.data();
    return {ids + first[track], ids + (track + 1 < reported_count ? first[track + 1] : algorithm.reported_hits.size())};
  }
};

TEST_CASE("nothing is reported unless a line fired") {
  TrackReportTest test;
  test.make_long_tracks();
  test.bits().decisions()[2] = 0;
  REQUIRE(test.run() == Outcome::done);
  CHECK(test.algorithm.reported_tracks.size() == 0);
  CHECK(test.algorithm.reported_hits.size() == 0);
}

TEST_CASE("a long track is reported with its state and its hits") {
  TrackReportTest test;
  test.make_long_tracks();
  REQUIRE(test.run() == Outcome::done);
  const ReportedTracks& tracks = test.algorithm.reported_tracks;
  REQUIRE(tracks.size() == reported_count);
  CHECK(values_in_row(tracks.value, 3) == std::vector<float>{30, 31, 32, 33, 34, 35, 4, 3});
  CHECK(values_in_row(tracks.value, 70) == std::vector<float>{700, 701, 702, 703, 704, 705, 12, 0});
  CHECK(test.hits_of(3) == std::vector{1004, 2003, 3003, 3103});
  CHECK(test.hits_of(70) == std::vector{1071, 3070, 3170});

  test.rows(test.algorithm.ut_hits, 0);
  REQUIRE(test.run() == Outcome::done);
  CHECK(test.hits_of(3) == std::vector{1004, 3003, 3103});
}

TEST_CASE("a downstream track is reported with its seed's hits") {
  TrackReportTest test;
  DownstreamTracks& downstream = test.rows(test.algorithm.downstream_tracks, reported_count);
  for (int track = 0; track < reported_count; ++track) {
    const int seed = downstream.seed[track] = track + 10;
    TrackReportTest::set_hits(downstream.ut_hit, track, track, none);
    TrackReportTest::set_hits(test.rows(test.algorithm.seeds, seed + 1).hit, seed, none, seed);
  }
  REQUIRE(test.run() == Outcome::done);
  CHECK(test.hits_of(4) == std::vector{2004, 3014});
}

TEST_CASE("a report fills its tables to the last row, and overflows if one is a row short") {
  TrackReportTest test;
  test.make_long_tracks();
  const int short_table = GENERATE(as<int>{}, none, 0, 1);
  constexpr int hit_count = 3 * reported_count + reported_count / 2;
  test.limit(test.algorithm.reported_tracks, reported_count - (short_table == 0 ? 1 : 0));
  test.limit(test.algorithm.reported_hits, hit_count - (short_table == 1 ? 1 : 0));
  REQUIRE(test.run() == (short_table == none ? Outcome::done : Outcome::overflow));
  if (short_table != none) return;
  REQUIRE(test.algorithm.reported_hits.size() == hit_count);
  CHECK(test.hits_of(70).back() == 3170);
}

}  // namespace
}  // namespace winnow::testing
