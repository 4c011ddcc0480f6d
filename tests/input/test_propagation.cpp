#include <cmath>

#include "host/system/least_squares.h"
#include "input/field/propagation.h"
#include "tests/support/catch.h"

namespace winnow::testing {
namespace {

TEST_CASE("in a uniform field a track follows a circle, there and back") {
  const Field field = [](const Vector3d&) { return Vector3d{0, -1, 0}; };
  const double charge = GENERATE(-1., 1.);
  const double radius = 3000 / 0.299792458;
  const TrackState end = propagate(field, {.qop = charge / 3000}, 4000);
  CHECK(end.x == Approx(charge * (radius - std::sqrt(radius * radius - 4000 * 4000))).margin(1e-3));
  CHECK(end.tx == Approx(charge * std::tan(std::asin(4000 / radius))).margin(1e-7));
  CHECK(end.y == 0);
  CHECK(propagate(field, end, 0).x == Approx(0).margin(1e-3));
}

TEST_CASE("least squares weigh their measurements, and refuse too few") {
  LeastSquares fit(2);
  fit.add(std::array{1., 0.}, 1, 1);
  fit.add(std::array{1., 0.}, 6, 0.5);
  CHECK_THROWS(fit.solve());
  fit.add(std::array{1., 2.}, 11, 3);
  CHECK(fit.solve()[0] == Approx(5));
  CHECK(fit.solve()[1] == Approx(3));
}

TEST_CASE("least squares take unknowns of any scale, and refuse those that only come together") {
  LeastSquares apart(2);
  LeastSquares together(2);
  for (const double t : {1., 2., 3.}) {
    apart.add(std::array{1e-9, 1e9 * t}, 2 + 3 * t, 1);
    together.add(std::array{0.1 * t, 0.7 * t}, t, 1);
  }
  CHECK(apart.solve()[0] == Approx(2e9));
  CHECK(apart.solve()[1] == Approx(3e-9));
  CHECK_THROWS(together.solve());
}

}  // namespace
}  // namespace winnow::testing
