#include <cmath>
#include <map>

#include "device/monitoring/monitor_tracks.h"
#include "device/monitoring/monitor_vertices.h"
#include "tests/support/catch.h"
#include "tests/support/harness.h"

namespace winnow::testing {
namespace {

/// More than a team, and no multiple of a vector's width.
constexpr int entry_count = 71;

/// The counts that are not zero. Place 0 is the underflow, 1 to 40 are the bins, and 41 is the overflow.
using FilledPlaces = std::map<int, int>;

FilledPlaces filled_places(const EventHistogram& histogram) {
  const Column<int>& counts = histogram.counts;
  FilledPlaces filled;
  for (int place = 0; place < counts.size(); ++place) {
    if (counts[place] != 0) filled[place] = counts[place];
  }
  return filled;
}

/// Returns the middle of the place.
double expect_entry(FilledPlaces& expected, int place, double low, double bin_width) {
  ++expected[place];
  return low + (place - 0.5) * bin_width;
}

TEST_CASE("each primary vertex is counted in its bins of x, y and z") {
  Harness<MonitorVertices> test;
  const auto histograms = [&] {
    REQUIRE(test.run() == Outcome::done);
    const VertexHistograms& found = test.algorithm.vertex_histograms;
    return std::array{filled_places(found.vertex_x_mm), filled_places(found.vertex_y_mm),
                      filled_places(found.vertex_z_mm)};
  };
  std::array<FilledPlaces, 3> expected;
  CHECK(histograms() == expected);

  PrimaryVertices& vertices = test.rows(test.algorithm.vertices, entry_count);
  for (int vertex = 0; vertex < entry_count; ++vertex) {
    vertices.x[vertex] = expect_entry(expected[0], vertex % 42, -4, 0.2);
    vertices.y[vertex] = expect_entry(expected[1], 41 - vertex % 37, -4, 0.2);
    vertices.z[vertex] = expect_entry(expected[2], vertex * vertex % 42, -600, 25);
  }
  CHECK(histograms() == expected);

  // A bin holds its lower edge, and what is not a number overflows.
  test.rows(vertices, 3);
  std::ranges::copy(std::array{-4.001F, -4.F, 0.F}, vertices.x.data());
  std::ranges::copy(std::array{3.999F, 4.F, std::nanf("")}, vertices.y.data());
  std::ranges::copy(std::array{-1e30F, -575.F, 1e30F}, vertices.z.data());
  expected = {FilledPlaces{{0, 1}, {1, 1}, {21, 1}}, {{40, 1}, {41, 2}}, {{0, 1}, {2, 1}, {41, 1}}};
  CHECK(histograms() == expected);
}

TEST_CASE("each track is counted in its bins of pT and eta") {
  Harness<MonitorTracks> test;
  const int count = GENERATE(as<int>{}, 0, 1, entry_count);
  FilledPlaces by_pt;
  FilledPlaces by_eta;
  FittedTracks& tracks = test.rows(test.algorithm.tracks, count);
  for (int track = 0; track < count; ++track) {
    const double pt = expect_entry(by_pt, 1 + track % 41, 0, 100 * MeV);
    const double eta = expect_entry(by_eta, 5 * track % 42, 1.5, 0.1);
    tracks.tx[track] = std::cos(track) / std::sinh(eta);
    tracks.ty[track] = std::sin(track) / std::sinh(eta);
    tracks.qop[track] = (track % 2 == 0 ? 1 : -1) / (pt * std::cosh(eta));
  }
  REQUIRE(test.run() == Outcome::done);
  const TrackHistograms& found = test.algorithm.track_histograms;
  CHECK(filled_places(found.track_pt_mev) == by_pt);
  CHECK(filled_places(found.track_eta) == by_eta);
  for (const EventHistogram& peak : {found.ks_mass_mev, found.d0_mass_mev, found.jpsi_mass_mev})
    CHECK(filled_places(peak).empty());
}

/// Of a parent of 50 GeV that flies in the plane y = 0.
struct MonitoredDecay {
  double mass;
  std::array<double, 2> child_mass;
  int muon_count = 0;
  double pt = 3 * GeV;
  /// Of the first child in the parent's frame. So far from 0, a D0 with K and π exchanged misses the histogram.
  double cos_theta = 0.5;
  /// Its error is 0.2 mm in every direction.
  double flight = 10 * mm;
  double angle_to_flight = 0;
  int second_charge = -1;
  int primary_vertex = 1;
};

/// The places that one such decay fills for the Ks, the D0 and the J/ψ, found from an event with many of them.
std::array<std::vector<int>, 3> peaks_of(const MonitoredDecay& decay) {
  Harness<MonitorTracks> test(2 * entry_count);
  PrimaryVertices& primaries = test.rows(test.algorithm.primaries, 2);
  primaries.z[1] = -30;
  for (const int row : {0, 1}) primaries.var_x[row] = primaries.var_y[row] = primaries.var_z[row] = 0.01F;
  FittedTracks& tracks = test.rows(test.algorithm.tracks, 2);
  MuonIds& muons = test.rows(test.algorithm.muons, 2);

  constexpr double momentum = 50 * GeV;
  const double angle = std::asin(decay.pt / momentum);
  for (const int leg : {0, 1}) {
    const double own2 = std::pow(decay.child_mass.at(leg), 2);
    const double other2 = std::pow(decay.child_mass.at(1 - leg), 2);
    const double rest_energy = (decay.mass * decay.mass + own2 - other2) / (2 * decay.mass);
    const double rest_momentum = (leg == 0 ? 1 : -1) * std::sqrt(rest_energy * rest_energy - own2);
    const double along =
        (std::hypot(momentum, decay.mass) * rest_momentum * decay.cos_theta + momentum * rest_energy) / decay.mass;
    const double across = rest_momentum * std::sqrt(1 - decay.cos_theta * decay.cos_theta);
    tracks.tx[leg] = std::tan(angle);
    tracks.ty[leg] = across / (along * std::cos(angle));
    tracks.qop[leg] = (leg == 0 ? 1 : decay.second_charge) / std::hypot(along, across);
    muons.is_muon[leg] = leg < decay.muon_count ? 1 : 0;
  }
  TwoTrackVertices& vertices = test.rows(test.algorithm.vertices, entry_count);
  for (int row = 0; row < entry_count; ++row) {
    vertices.track[1][row] = 1;
    vertices.primary_vertex[row] = decay.primary_vertex;
    vertices.x[row] = decay.flight * std::sin(angle + decay.angle_to_flight);
    vertices.z[row] = decay.flight * std::cos(angle + decay.angle_to_flight) + primaries.z[1];
    vertices.var_x[row] = vertices.var_y[row] = vertices.var_z[row] = 0.03F;
  }
  REQUIRE(test.run() == Outcome::done);

  const TrackHistograms& found = test.algorithm.track_histograms;
  std::array<std::vector<int>, 3> places;
  for (int peak = 0; const EventHistogram& counts : {found.ks_mass_mev, found.d0_mass_mev, found.jpsi_mass_mev}) {
    for (const auto& [place, count] : filled_places(counts)) {
      CHECK(count == entry_count);
      places.at(peak).push_back(place);
    }
    ++peak;
  }
  return places;
}

TEST_CASE("two-body decays are counted at their masses, if they pass the cuts of their peak") {
  using Peaks = std::array<std::vector<int>, 3>;
  constexpr double pion = 139.570 * MeV;
  constexpr double kaon = 493.677 * MeV;
  constexpr double muon = 105.658 * MeV;
  const Peaks nothing;

  // The Ks has bins of 2 MeV from 458. It needs no pT, but a χ² of flight of 100, and to point within 14.1 mrad.
  const Peaks ks{{{20}, {}, {}}};
  CHECK(peaks_of({.mass = 497, .child_mass = {pion, pion}, .pt = 500}) == ks);
  CHECK(peaks_of({.mass = 458.5, .child_mass = {pion, pion}}) == Peaks{{{1}, {}, {}}});
  CHECK(peaks_of({.mass = 537.5, .child_mass = {pion, pion}}) == Peaks{{{40}, {}, {}}});
  CHECK(peaks_of({.mass = 457.5, .child_mass = {pion, pion}}) == nothing);
  CHECK(peaks_of({.mass = 538.5, .child_mass = {pion, pion}}) == nothing);
  CHECK(peaks_of({.mass = 497, .child_mass = {pion, pion}, .flight = 2.02}) == ks);
  CHECK(peaks_of({.mass = 497, .child_mass = {pion, pion}, .flight = 1.98}) == nothing);
  CHECK(peaks_of({.mass = 497, .child_mass = {pion, pion}, .angle_to_flight = 13.9 * mrad}) == ks);
  CHECK(peaks_of({.mass = 497, .child_mass = {pion, pion}, .angle_to_flight = 14.4 * mrad}) == nothing);
  CHECK(peaks_of({.mass = 497, .child_mass = {pion, pion}, .second_charge = 1}) == nothing);
  CHECK(peaks_of({.mass = 497, .child_mass = {pion, pion}, .primary_vertex = none}) == nothing);

  // The D0 has bins of 4 MeV from 1785, and either track may be the kaon.
  const Peaks d0{{{}, {21}, {}}};
  CHECK(peaks_of({.mass = 1867, .child_mass = {pion, kaon}}) == d0);
  CHECK(peaks_of({.mass = 1867, .child_mass = {kaon, pion}, .pt = 2010}) == d0);
  CHECK(peaks_of({.mass = 1867, .child_mass = {kaon, pion}, .pt = 1990}) == nothing);
  CHECK(peaks_of({.mass = 1867, .child_mass = {kaon, pion}, .flight = 1.98}) == nothing);
  // With shares x of the momentum, the exchange adds (mK² − mπ²)(1/xπ − 1/xK) to m², which here gives 1882.5 MeV.
  CHECK(peaks_of({.mass = 1867, .child_mass = {kaon, pion}, .cos_theta = 0}) == Peaks{{{}, {21, 25}, {}}});

  // The J/ψ has bins of 5 MeV from 2997. It needs two muons, and no flight.
  CHECK(peaks_of({.mass = 3099, .child_mass = {muon, muon}, .muon_count = 2, .primary_vertex = none}) ==
        Peaks{{{}, {}, {21}}});
  CHECK(peaks_of({.mass = 3099, .child_mass = {muon, muon}, .muon_count = 1}) == nothing);
  CHECK(peaks_of({.mass = 3099, .child_mass = {muon, muon}, .muon_count = 2, .second_charge = 1}) == nothing);
}

}  // namespace
}  // namespace winnow::testing
