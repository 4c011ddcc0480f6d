#include <cmath>

#include "checker/statistics/curves.h"
#include "tests/support/catch.h"

namespace winnow::checker {
namespace {

constexpr Variable decades{"x", 1, 1000, 3, true};

TEST_CASE("curves merge bin by bin, and pass over what is out of range") {
  Curves first;
  Curves second;
  first.of("share", decades, "a").count(2, true);
  first.of("never", decades, "a").count(2, false);
  for (const double place : {9., 0.5, 1000., -1., std::nan("")}) second.of("share", decades, "a").count(place, false);
  for (const double place : {5., 50., 60., 70.}) second.of("spread", decades, "a").fill(place);
  for (int entry = 0; entry <= 100; ++entry) second.of("width", decades, "a").add(500, entry);
  first.merge(second);
  Summary summary;
  first.summarise(summary);

  REQUIRE(summary.curves.size() == 3);
  CHECK(summary.curves[0].edges[1] == Approx(10));
  CHECK(summary.curves[0].bins[0].value == 0.5);
  CHECK_FALSE(summary.curves[0].bins[2].value);
  CHECK(summary.curves[1].bins[1].value == 0.75);
  CHECK(summary.curves[2].bins[2].value.value_or(0) == Approx(34));
}

}  // namespace
}  // namespace winnow::checker
