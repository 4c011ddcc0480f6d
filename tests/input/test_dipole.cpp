#include <algorithm>
#include <iostream>
#include <string>

#include "input/field/dipole.h"
#include "input/tuning/dipole_fit.h"
#include "tests/support/catch.h"

namespace winnow::testing {
namespace {

TEST_CASE("a fit to the built-in dipole gives it back") {
  const Field field = built_in_field(magnet_down);
  const Field reversed = dipole_field(fit_dipole(field), magnet_up);
  CHECK(field({0, 0, 4700}).y == Approx(-1.048).margin(0.005));
  for (const Vector3d& point : {Vector3d{100, -200, 2500}, Vector3d{-900, 700, 5100}, Vector3d{2000, 1500, 8600}}) {
    CHECK((field(point) + reversed(point)).length() < 1e-4);
  }
}

// tests/cli/physics/test_tune.py runs this, with the transports from z = 2665 mm to 7826 mm on standard input.
TEST_CASE("the built-in dipole bends as LHCb's official map does", "[.official]") {
  const Field field = built_in_field(magnet_down);
  std::vector<double> errors;
  TrackState start{.z = 2665};
  TrackState end{};
  while (std::cin >> start.x >> start.y >> start.tx >> start.ty >> start.qop >> end.x >> end.y >> end.tx >> end.ty) {
    start.qop /= 1000;
    errors.push_back(std::abs((propagate(field, start, 7826).tx - start.tx) / (end.tx - start.tx) - 1));
  }
  REQUIRE(errors.size() == 4000);
  std::ranges::sort(errors);
  CHECK(errors[errors.size() / 2] < 0.002);
}

}  // namespace
}  // namespace winnow::testing
