// What the lines of hlt1_pp add to the line language, and the promise of its networks.
#include "input/parameters.h"
#include "sequences/hlt1_pp.h"
#include "tests/support/catch.h"
#include "tests/support/line_harness.h"

namespace winnow::testing {
namespace {

namespace menu = hlt1_pp_sequence;

template <class Weights>
void check_rising(const std::string& name) {
  constexpr int rising_inputs = 6;
  CAPTURE(name);
  Weights network{};
  const std::vector<float> numbers = ParameterFiles().weights("network_" + name + ".json");
  REQUIRE(numbers.size() * sizeof(float) == sizeof network);
  std::memcpy(&network, numbers.data(), sizeof network);
  CHECK(std::ranges::min(network.output_weights) >= 0);
  CHECK(std::ranges::max(network.output_weights) > 0);
  for (const auto& weights : network.weights) CHECK(std::ranges::min(std::span{weights}.first(rising_inputs)) >= 0);
}

TEST_CASE("the inclusive networks cannot fall with displacement or pT") {
  using TwoTracks = std::remove_cvref_t<decltype(*ScoreTwoTrackVertices{}.network)>;
  using ThreeTracks = std::remove_cvref_t<decltype(*menu::Step_three_track{}.network)>;
  for (const std::string suffix : {"", "_charm"}) {
    check_rising<TwoTracks>("two_track" + suffix);
    check_rising<ThreeTracks>("three_track" + suffix);
  }
}

TEST_CASE("the Lambda line takes the faster track for the proton, in either row") {
  TestVertex lambda{
      .tracks = {{{.px = 1600, .py = 100, .pz = 32'000}, {.px = 290, .py = -100, .pz = 5800, .charge = -1}}}};
  if (GENERATE(false, true)) std::swap(lambda.tracks[0], lambda.tracks[1]);
  LineHarness<menu::LinesOfFindTwoTrackVertices> test{menu::compiled()};
  test.set_vertex(lambda);
  CHECK(test.fires("Hlt1L02PPi"));
  test.property("Hlt1L02PPi.max_mass") = 1110;
  CHECK_FALSE(test.fires("Hlt1L02PPi"));
}

TEST_CASE("a vertex in the gas cell fires no line for beam collisions") {
  TestVertex jpsi{.tracks = {{{.py = 1545, .is_muon = 1}, {.py = -1545, .charge = -1, .is_muon = 1}}}};
  LineHarness<menu::LinesOfFindTwoTrackVertices> test{menu::compiled()};
  test.set_vertex(jpsi);
  CHECK(test.fires("Hlt1DiMuonHighMass"));
  jpsi.position[2] = -400;
  test.set_vertex(jpsi);
  CHECK_FALSE(test.fires("Hlt1DiMuonHighMass"));
}

}  // namespace
}  // namespace winnow::testing
