#include <functional>

#include "device/event_model/prescale.h"
#include "sequences/hlt1_2020.h"
#include "sequences/probes.h"
#include "tests/support/catch.h"
#include "tests/support/line_harness.h"

namespace winnow::testing {
namespace {

namespace menu = hlt1_2020_sequence;
namespace probes = probes_sequence;

template <class Lines>
void check_value(LineHarness<Lines>& test, const std::string& line, double expected) {
  CAPTURE(line, expected);
  const double tolerance = 1e-4 * std::abs(expected);
  test.property(line + ".min_value") = static_cast<float>(expected - tolerance);
  CHECK(test.fires(line));
  test.property(line + ".min_value") = static_cast<float>(expected + tolerance);
  CHECK_FALSE(test.fires(line));
}

template <class Lines>
void check_absent(LineHarness<Lines>& test, const std::string& line) {
  CAPTURE(line);
  test.property(line + ".min_value") = -1e30F;
  CHECK_FALSE(test.fires(line));
}

bool fires(const std::string& line, const TestTrack& track) {
  LineHarness<menu::TrackLines> test{menu::compiled()};
  test.set_tracks({track});
  return test.fires(line);
}

bool fires(const std::string& line, const TestVertex& vertex) {
  LineHarness<menu::TwoTrackLines> test{menu::compiled()};
  test.set_vertex(vertex);
  return test.fires(line);
}

using Change = std::function<void(TestVertex&)>;

/// The line fires on the vertex, and each of the changes stops it, whichever track comes first.
void check_line(const std::string& line, const TestVertex& good, const std::vector<Change>& changes) {
  const auto swapped = [](TestVertex vertex) {
    std::swap(vertex.tracks[0], vertex.tracks[1]);
    return vertex;
  };
  CAPTURE(line);
  CHECK(fires(line, good));
  CHECK(fires(line, swapped(good)));
  for (std::size_t change = 0; change < changes.size(); ++change) {
    CAPTURE(change);
    TestVertex bad = good;
    changes[change](bad);
    CHECK_FALSE(fires(line, bad));
    CHECK_FALSE(fires(line, swapped(bad)));
  }
}

constexpr float muon_mass = 105.658F;
constexpr float pion_mass = 139.570F;
constexpr float kaon_mass = 493.677F;
constexpr float d0_mass = 1864.83F;

/// A decay along y in the frame of a parent that flies with tx = 0.05, as `TestVertex` does by default.
TestVertex decay(double mass, double first_mass, double second_mass, double parent_px = 3 * GeV) {
  const double first_share = 0.5 + (first_mass * first_mass - second_mass * second_mass) / (2 * mass * mass);
  const double py = std::sqrt(std::pow(first_share * mass, 2) - first_mass * first_mass);
  const auto daughter = [&](double share, double its_py) {
    const auto px = static_cast<float>(share * parent_px);
    return TestTrack{.px = px, .py = static_cast<float>(its_py), .pz = 20 * px};
  };
  return {.tracks = {daughter(first_share, py), daughter(1 - first_share, -py)}};
}

TestVertex dimuon(double mass, double parent_px = 3 * GeV) {
  TestVertex vertex = decay(mass, muon_mass, muon_mass, parent_px);
  vertex.tracks[0].is_muon = vertex.tracks[1].is_muon = 1;
  return vertex;
}

TEST_CASE("the prescale's hash is LHCb's") {
  const std::uint32_t seed = prescale_seed("Hlt1Passthrough_pre");
  CHECK(seed == 0x9E157932);
  CHECK(prescale_hash(seed, {.event = 6001, .gps_time = (std::uint64_t{1} << 32) + 2, .run = 6718861}) == 0x2DFF03E3);
}

TEST_CASE("prescales keep their share of the events, and each line its own") {
  const std::uint32_t seed = prescale_seed("Hlt1One_pre");
  const std::uint32_t other_seed = prescale_seed("Hlt1Other_pre");
  int kept = 0;
  int kept_by_both = 0;
  for (std::uint64_t event = 0; event < 100'000; ++event) {
    if (!passes_prescale(seed, {.event = event}, 0.1F)) continue;
    ++kept;
    if (passes_prescale(other_seed, {.event = event}, 0.1F)) ++kept_by_both;
  }
  CHECK(kept == Approx(10'000).margin(400));
  CHECK(kept_by_both == Approx(1000).margin(130));

  LineHarness<menu::EventLines> test{menu::compiled()};
  for (const float prescale : {0.F, 0.5F, 1.F}) {
    test.property("Hlt1PassThrough.prescale") = prescale;
    for (std::uint64_t event = 0; event < 12; ++event) {
      test.event().id.event = event;
      const double place = prescale_hash(prescale_seed("Hlt1PassThrough_pre"), test.event().id) * 0x1p-32;
      CHECK(test.fires("Hlt1PassThrough") == (place < prescale));
    }
  }
}

TEST_CASE("the quantities of tracks") {
  LineHarness<probes::VeloTrackLines> velo{probes::compiled()};
  velo.with<VeloTracks>(1, [](VeloTracks& tracks) { tracks.hit_count[0] = 7; });
  check_value(velo, "velo_hit_count", 7);

  LineHarness<probes::TrackLines> test{probes::compiled()};
  test.set_tracks(
      {{.px = 3000, .py = -4000, .pz = 12000, .charge = -1, .z = 6, .chi2_per_ndf = 1.5F, .ip = 0.2F, .chi2_ip = 30}});
  check_value(test, "track_p", 13000);
  check_value(test, "track_pt", 5000);
  check_value(test, "track_eta", std::log(5.));
  check_value(test, "track_z", 6);
  check_value(test, "track_ip", 0.2);
  check_value(test, "track_chi2_ip", 30);
  check_value(test, "track_chi2_per_ndf", 1.5);
  check_value(test, "track_ndf", 8);
  check_value(test, "track_sum", 9. / 13 + 0.5);
  check_value(test, "track_smaller_of_ip_and_z", 0.2);
  check_value(test, "track_smaller_of_z_and_ip", 0.2);
  test.with<ImpactParameters>(0, [](ImpactParameters& /*table*/) {});
  check_absent(test, "track_primary_vertex");  // its table has too few rows

  test.set_tracks({{.ip = -1, .chi2_ip = -1}});
  for (const char* line : {"track_ip", "track_chi2_ip", "track_smaller_of_ip_and_z", "track_smaller_of_z_and_ip"}) {
    check_absent(test, line);
  }
}

TEST_CASE("the quantities of vertices") {
  LineHarness<probes::TwoTrackLines> test{probes::compiled()};
  TestVertex vertex{.tracks = {{{.px = 3000, .py = 4000, .pz = 12000}, {.px = 0, .py = 0, .pz = 28000, .charge = -1}}},
                    .position = {-5, 12, 70},
                    .flight = {1, 2, 20}};
  test.set_vertex(vertex);
  const double p = std::hypot(5000, 40000);
  const double energy = std::hypot(13000, kaon_mass) + std::hypot(28000, pion_mass);
  const double mass = std::sqrt(energy * energy - p * p);
  const double missing = std::sqrt(p * p - std::pow(3000 + 8000 + 800000, 2) / 405);
  check_value(test, "vertex_p", p);
  check_value(test, "vertex_pt", 5000);
  check_value(test, "vertex_eta", std::asinh(8));
  check_value(test, "vertex_z", 70);
  check_value(test, "vertex_radius", 13);
  check_value(test, "vertex_sin2_opening_angle", 25. / 169);
  check_value(test, "vertex_mass_k_pi", mass);
  check_value(test, "vertex_corrected_mass_k_pi", std::hypot(mass, missing) + missing);
  check_value(test, "vertex_ip", 0.5 * 40000 / p);
  check_value(test, "vertex_flight_z", 20);
  check_value(test, "vertex_flight_eta", std::asinh(20 / std::sqrt(5)));
  // The inverse of the covariance is {{8, −2, −1}, {−2, 7, −3}, {−1, −3, 5}} / 0.13 mm².
  check_value(test, "vertex_flight_chi2", (8 + 7 * 4 + 5 * 400 - 2 * (2 * 2 + 20 + 3 * 40)) / 0.13);
  CHECK(test.fires("opposite_charges"));
  CHECK_FALSE(test.fires("same_charges"));

  vertex.flight[2] = -20;
  vertex.tracks[0].charge = -1;
  test.set_vertex(vertex);
  check_value(test, "vertex_flight_eta", -std::asinh(20 / std::sqrt(5)));
  CHECK(test.fires("same_charges"));
  CHECK_FALSE(test.fires("opposite_charges"));

  vertex.has_primary_vertex = false;
  test.set_vertex(vertex);
  for (const char* quantity : {"ip", "flight_z", "flight_eta", "flight_chi2", "corrected_mass_k_pi"}) {
    check_absent(test, std::string{"vertex_"} + quantity);
  }

  test.set_vertex(decay(10 * MeV, 0.511, 0.511));  // at 60 GeV, where E² − p² has no digit left
  check_value(test, "vertex_mass_e_e", 10 * MeV);
}

TEST_CASE("the 2020 lines over events and Velo tracks") {
  LineHarness<menu::EventLines> test{menu::compiled()};
  const std::array<std::string, 4> crossing_lines{"Hlt1NoBeams", "Hlt1BeamOne", "Hlt1BeamTwo", "Hlt1BothBeams"};
  for (int type = 0; type < 4; ++type) {
    test.with<Odin>(1, [&](Odin& odin) {
      odin.crossing_type[0] = type;
      odin.event_type[0] = type << 2 | 0x2;
    });
    for (int line = 0; line < 4; ++line) CHECK(test.fires(crossing_lines.at(line)) == (line == type));
    CHECK(test.fires("Hlt1ODINNoBias") == (type % 2 == 1));
    CHECK(test.fires("Hlt1ODINLumi") == (type >= 2));
  }
  CHECK(test.fires("Hlt1GECPassthrough"));
  test.undo("global_event_cut");
  CHECK_FALSE(test.fires("Hlt1GECPassthrough"));
  CHECK(test.fires("Hlt1BothBeams"));
  test.undo("decode_odin");
  CHECK_FALSE(test.fires("Hlt1BothBeams"));
  CHECK(test.fires("Hlt1PassThrough"));
  CHECK_FALSE(test.fires("Hlt1ErrorEvent"));

  LineHarness<menu::VeloTrackLines> velo{menu::compiled()};
  CHECK_FALSE(velo.fires("Hlt1VeloMicroBias"));
  velo.with<VeloTracks>(1, [](VeloTracks&) {});
  CHECK(velo.fires("Hlt1VeloMicroBias"));
}

TEST_CASE("the 2020 lines over tracks") {
  for (const auto& [line, is_muon, worst_fit] : {std::tuple{"Hlt1TrackMVA", 0, 2.5F}, {"Hlt1TrackMuonMVA", 1, 100.F}}) {
    for (const float pt : {2.5F, 3.F, 10.F, 25.F, 26.F, 40.F}) {
      const float curve = 7.4F * (pt < 26 ? std::exp(1 / ((pt - 2) * (pt - 2)) + 1.248F * (1 - pt / 26)) : 1);
      CAPTURE(line, pt);
      CHECK(fires(line, {.px = pt * GeV, .chi2_ip = 1.01F * curve, .is_muon = is_muon}));
      CHECK_FALSE(fires(line, {.px = pt * GeV, .chi2_ip = 0.99F * curve, .is_muon = is_muon}));
    }
    CHECK_FALSE(fires(line, {.px = 1 * GeV, .is_muon = is_muon}));
    CHECK_FALSE(fires(line, {.px = 30 * GeV, .ip = -1, .chi2_ip = -1, .is_muon = is_muon}));
    CHECK(fires(line, {.px = 5 * GeV, .chi2_per_ndf = 0.99F * worst_fit, .is_muon = is_muon}));
    CHECK_FALSE(fires(line, {.px = 5 * GeV, .chi2_per_ndf = worst_fit, .is_muon = is_muon}));
  }
  CHECK_FALSE(fires("Hlt1TrackMuonMVA", {.px = 5 * GeV}));

  CHECK(fires("Hlt1SingleHighPtMuon", {.px = 6010, .ip = -1, .chi2_ip = -1, .is_muon = 1}));
  CHECK_FALSE(fires("Hlt1SingleHighPtMuon", {.px = 5990, .is_muon = 1}));
  CHECK_FALSE(fires("Hlt1SingleHighPtMuon", {.px = 6010, .chi2_per_ndf = 100, .is_muon = 1}));
  CHECK_FALSE(fires("Hlt1SingleHighPtMuon", {.px = 6010}));

  CHECK(fires("Hlt1LowPtMuon", {.px = 81, .chi2_per_ndf = 100, .ip = 4, .chi2_ip = 7.4F, .is_muon = 1}));
  CHECK_FALSE(fires("Hlt1LowPtMuon", {.px = 79, .is_muon = 1}));
  CHECK_FALSE(fires("Hlt1LowPtMuon", {.chi2_per_ndf = 101, .is_muon = 1}));
  CHECK_FALSE(fires("Hlt1LowPtMuon", {.ip = 3.9F, .is_muon = 1}));
  CHECK_FALSE(fires("Hlt1LowPtMuon", {.chi2_ip = 7.3F, .is_muon = 1}));
  CHECK_FALSE(fires("Hlt1LowPtMuon", TestTrack{}));
}

TEST_CASE("one candidate in any row fires a line, and none past the end does") {
  LineHarness<menu::TrackLines> test{menu::compiled()};
  for (int row = 0; row < 35; ++row) {
    std::vector<TestTrack> tracks(35);
    tracks[row].px = 5 * GeV;
    test.set_tracks(tracks);
    CHECK(test.fires("Hlt1TrackMVA"));
    tracks.resize(row);
    test.set_tracks(tracks);
    CHECK_FALSE(test.fires("Hlt1TrackMVA"));
  }
}

TEST_CASE("a line runs unless a table that it reads is missing") {
  LineHarness<menu::TrackLines> test{menu::compiled()};
  test.set_tracks({{.px = 7 * GeV, .is_muon = 1}});
  const bool without_muons = GENERATE(true, false);
  test.undo(without_muons ? "identify_muons" : "compute_impact_parameters");
  CHECK(test.fires("Hlt1TrackMVA") == without_muons);
  CHECK(test.fires("Hlt1SingleHighPtMuon") == !without_muons);
  CHECK_FALSE(test.fires("Hlt1TrackMuonMVA"));
}

TEST_CASE("the 2020 lines over two hadrons") {
  const std::vector<Change> common{[](auto& v) { v.flight[2] = 14; },   // η = 1.97
                                   [](auto& v) { v.flight[2] = 300; },  // η = 5.01
                                   [](auto& v) { v.has_primary_vertex = false; }};
  const TestVertex beauty{.tracks = {{{.px = 1500, .py = 500, .chi2_ip = 16}, {.px = 710, .chi2_ip = 12.1F}}}};
  check_line("Hlt1TwoTrackMVA", beauty, common);
  check_line("Hlt1TwoTrackMVA", beauty,
             {[](auto& v) { v.chi2 = 25; }, [](auto& v) { v.tracks[0].px = 1220; },
              [](auto& v) { v.tracks[1].px = 690; }, [](auto& v) { v.tracks[1].chi2_ip = 12; },
              [](auto& v) { v.tracks[0].chi2_ip = 15.9F; }, [](auto& v) { v = decay(990, pion_mass, pion_mass); }});
  CHECK(fires("Hlt1TwoTrackMVA", decay(1010, pion_mass, pion_mass)));

  const auto check_d0 = [&](const std::string& line, float first, float second) {
    check_line(line, decay(d0_mass - 99, first, second), common);
    check_line(line, decay(d0_mass + 99, first, second),
               {[&](auto& v) { v = decay(d0_mass + 250, first, second); },
                [&](auto& v) { v = decay(d0_mass - 250, first, second); },
                [&](auto& v) { v = decay(d0_mass, first, second, 1990); }, [](auto& v) { v.chi2 = 10; },
                [](auto& v) { v.tracks[0].chi2_ip = 9; }});
  };
  check_d0("Hlt1D2KPi", kaon_mass, pion_mass);
  check_d0("Hlt1D2PiPi", pion_mass, pion_mass);
  check_d0("Hlt1D2KK", kaon_mass, kaon_mass);
  CHECK_FALSE(fires("Hlt1D2PiPi", decay(d0_mass + 101, pion_mass, pion_mass)));
  CHECK_FALSE(fires("Hlt1D2KK", decay(d0_mass - 101, kaon_mass, kaon_mass)));
  // Both of these have the mass of a D⁰.
  CHECK(fires("Hlt1D2PiPi", TestVertex{.tracks = {{{.px = 2000}, {.px = 510, .pz = 25700}}}}));
  CHECK_FALSE(fires("Hlt1D2PiPi", TestVertex{.tracks = {{{.px = 2000}, {.px = 490, .pz = 25700}}}}));
}

TEST_CASE("the 2020 lines over two muons") {
  const std::vector<Change> common{[](auto& v) { v.tracks[0].is_muon = 0; }, [](auto& v) { v.doca = 0.21F; },
                                   [](auto& v) { v.chi2 = 25; }};
  const auto muons = [](TestTrack first) {
    first.is_muon = 1;
    return TestVertex{.tracks = {first, {.px = -8 * GeV, .pz = 40 * GeV, .is_muon = 1}}};
  };

  TestVertex prompt = dimuon(2710);
  prompt.has_primary_vertex = false;
  prompt.tracks[0].chi2_ip = prompt.tracks[1].chi2_ip = -1;
  check_line("Hlt1DiMuonHighMass", prompt, common);
  check_line("Hlt1DiMuonHighMass", muons({.px = 310, .pz = 6010}),
             {[](auto& v) { v.tracks[0].px = 290; }, [](auto& v) { v.tracks[0].pz = 5900; },
              [](auto& v) { v = dimuon(2690); }});

  check_line("Hlt1DiMuonLowMass", dimuon(220), common);
  check_line("Hlt1DiMuonLowMass", muons({.px = 510, .pz = 3000, .chi2_ip = 4}),
             {[](auto& v) { v.tracks[0].px = 490; }, [](auto& v) { v.tracks[0].pz = 2900; },
              [](auto& v) { v.tracks[0].chi2_ip = 3.9F; }});

  check_line("Hlt1LowPtDiMuon", dimuon(221), common);
  check_line("Hlt1LowPtDiMuon", muons({.px = 81, .pz = 3010, .ip = 0.1F, .chi2_ip = 1}),
             {[](auto& v) { v.tracks[0].px = 79; }, [](auto& v) { v.tracks[0].pz = 2990; },
              [](auto& v) { v.tracks[0].ip = 0.09F; }, [](auto& v) { v.tracks[0].chi2_ip = 0.9F; },
              [](auto& v) { v = dimuon(219); }});

  for (const double mass : {399, 476, 599}) CHECK(fires("Hlt1DiMuonSoft", dimuon(mass)));
  for (const double mass : {401, 474, 601}) CHECK_FALSE(fires("Hlt1DiMuonSoft", dimuon(mass)));
  check_line(
      "Hlt1DiMuonSoft", dimuon(500),
      {[](auto& v) { v.tracks[0].is_muon = 0; }, [](auto& v) { v.tracks[0].chi2_ip = 99; },
       [](auto& v) { v.flight[2] = -80; }, [](auto& v) { v.flight[0] = 2.9F; }, [](auto& v) { v.position[2] = -376; },
       [](auto& v) { v.position[2] = 636; }, [](auto& v) { v.doca = 0.1F; }, [](auto& v) { v.flight[1] = 3.3F; },
       [](auto& v) { v = dimuon(218); }});  // an opening angle of 1.8 mrad
}

}  // namespace
}  // namespace winnow::testing
