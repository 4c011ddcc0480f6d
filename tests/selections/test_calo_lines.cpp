// The electron and photon lines of hlt1_pp.
#include "sequences/hlt1_pp.h"
#include "tests/support/catch.h"
#include "tests/support/line_harness.h"

namespace winnow::testing {
namespace {

namespace menu = hlt1_pp_sequence;

template <class Lines>
void set_electrons(LineHarness<Lines>& test, const std::vector<float>& recoveries) {
  test.template with<ElectronIds>(static_cast<int>(recoveries.size()), [&](ElectronIds& table) {
    for (int row = 0; const float recovery : recoveries) {
      table.is_electron[row] = recovery > 0 ? 1 : 0;
      table.recovery[row++] = std::max(recovery, 1.F);
    }
  });
}

template <class Lines>
void set_photons(LineHarness<Lines>& test, const std::vector<std::array<float, 3>>& momenta) {
  test.template with<Photons>(static_cast<int>(momenta.size()), [&](Photons& table) {
    for (int row = 0; const auto& [px, py, pz] : momenta) {
      table.px[row] = px;
      table.py[row] = py;
      table.pz[row] = pz;
      table.seed_share[row++] = 0.8F;
    }
  });
}

TEST_CASE("a line that wants two candidates fires on neither alone, and then selects none") {
  LineHarness<menu::TrackLines> test{menu::compiled()};
  test.set_tracks({{.px = 1100, .is_muon = 1}, {.px = 800}});
  set_electrons(test, {0, 1});
  test.property("Hlt1TrackMuonMVA.prescale") = test.property("Hlt1LowPtMuon.prescale") = 0;
  CHECK_FALSE(test.fires("Hlt1DisplacedLeptons"));
  CHECK(test.algorithm.fired.size() == 0);
  set_electrons(test, {0, 1.3F});
  CHECK(test.fires("Hlt1DisplacedLeptons"));
}

TEST_CASE("a light dielectron falls into the slice of its mass with the bremsstrahlung") {
  TestVertex pair{.tracks = {{{.py = 40}, {.py = -40, .charge = -1}}}};
  LineHarness<menu::LinesOfFindDielectrons> test{menu::compiled()};
  test.set_vertex(pair);
  set_electrons(test, {0, 1, 1});
  CHECK(test.fires("Hlt1LowMassNoipDielectron_massSlice2_displaced"));
  CHECK(test.fires("Hlt1DisplacedDielectron"));
  CHECK_FALSE(test.fires("Hlt1LowMassNoipDielectron_SS_massSlice2_displaced"));
  CHECK_FALSE(test.fires("Hlt1LowMassNoipDielectron_massSlice2_prompt"));
  set_electrons(test, {0, 2, 1});  // 80 MeV become 113
  CHECK_FALSE(test.fires("Hlt1LowMassNoipDielectron_massSlice2_displaced"));
  CHECK(test.fires("Hlt1LowMassNoipDielectron_massSlice3_displaced"));

  pair.tracks[0].chi2_ip = pair.tracks[1].chi2_ip = -1;  // no primary vertex
  test.set_vertex(pair);
  CHECK(test.fires("Hlt1LowMassNoipDielectron_massSlice3_prompt"));
}

TEST_CASE("pairs of photons are selected by their mass") {
  LineHarness<menu::DiphotonLines> test{menu::compiled()};
  test.with<Diphotons>(1, [](Diphotons& table) { table.photon[1][0] = 1; });
  set_photons(test, {{1000, 2600, 40'000}, {1000, -2600, 40'000}});
  CHECK(test.fires("Hlt1Bs2GammaGamma"));
  test.property("Hlt1Bs2GammaGamma.max_mass") = 5190;
  CHECK_FALSE(test.fires("Hlt1Bs2GammaGamma"));
  CHECK_FALSE(test.fires("Hlt1Pi02GammaGamma"));

  set_photons(test, {{750, 67, 10'000}, {750, -67, 10'000}});
  CHECK(test.fires("Hlt1Pi02GammaGamma"));
  test.with<PrimaryVertices>(2, [](PrimaryVertices& /*table*/) {});
  CHECK_FALSE(test.fires("Hlt1Pi02GammaGamma"));
}

TEST_CASE("the K*γ line needs a photon that makes the B's mass and points along the flight") {
  // The B flies at 50 mrad in x. Its daughters have 2560 MeV across that.
  TestVertex k_star{
      .tracks = {{{.px = 1950, .py = 1690, .pz = 33'000}, {.px = 550, .py = 870, .pz = 17'000, .charge = -1}}}};
  if (GENERATE(false, true)) std::swap(k_star.tracks[0], k_star.tracks[1]);
  LineHarness<menu::LinesOfFindTwoTrackVerticesFromHlt1DiMuonNoIPNorm_SS> test{menu::compiled()};
  // The right way round it has 5279 MeV, and the wrong way 5339.
  test.property("Hlt1B2KstGamma.max_mass_with_photon_k_pi") = 5300;
  test.property("Hlt1B2KstGamma.max_mass_with_photon_pi_k") = 5300;
  test.set_vertex(k_star);
  set_photons(test, {{2500, -2560, 50'000}, {-2500, 1000, 50'000}});
  for (const int photon : {none, 0, 1}) {
    test.with<VertexPhotons>(1, [&](VertexPhotons& table) { table.photon[0] = photon; });
    CHECK(test.fires("Hlt1B2KstGamma") == (photon == 0));
  }
}

}  // namespace
}  // namespace winnow::testing
