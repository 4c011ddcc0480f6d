// The primitives that work within one member of a team. They hold no back-end code, so the host can test them.
#include <algorithm>
#include <bit>
#include <random>
#include <vector>

#include "device/backend/lanes.h"
#include "device/primitives/kalman.h"
#include "device/primitives/serial_sort.h"
#include "device/primitives/symmetric3.h"
#include "tests/support/catch.h"

namespace winnow::testing {
namespace {

TEST_CASE("serial_sort sorts") {
  std::mt19937 random{1};
  for (int n = 0; n < 70; ++n) {
    std::vector<int> values(n);
    for (int& value : values) value = static_cast<int>(random() % (n % 2 == 0 ? 5 : 1000));
    std::vector<int> sorted = values;
    std::sort(sorted.begin(), sorted.end());
    serial_sort(values.data(), n);
    CHECK(values == sorted);
  }
}

TEST_CASE("count_bits counts") {
  std::mt19937 random{1};
  for (int trial = 0; trial < 100; ++trial) {
    const auto word = static_cast<std::uint32_t>(random());
    CHECK(count_bits(static_cast<int>(word)) == std::popcount(word));
  }
}

TEST_CASE("lanes past the end load as zero, or as the first") {
  std::vector<int> column(64, 9);
  column[3] = 5;
  const Lanes one{3, 4};
  CHECK(highest(one.load(column)) == 5);
  CHECK(lowest(one.load(column)) == (lane_count == 1 ? 5 : 0));
  CHECK(all(one.load_or_first(column) == 5));
}

TEST_CASE("a linear fit ends at the least chi2, priors included") {
  std::mt19937 random(GENERATE(1, 2, 3, 4));
  const auto number = [&] { return static_cast<float>(random() % 2001) / 1000 - 1; };
  const Triple<float> prior{0, 2, 0.5F};
  LinearFit3<float> fit(prior);
  std::vector<std::array<float, 5>> points(8);
  for (auto& [a, b, c, value, weight] : points) {
    for (float* field : {&a, &b, &c, &value}) *field = number();
    fit.add(a, b, c, value, weight = number() + 2);
  }
  const auto plain_chi2 = [&](const Triple<float>& p) {
    double sum = prior[1] * p[1] * p[1] + prior[2] * p[2] * p[2];
    for (const auto& [a, b, c, value, weight] : points) {
      sum += weight * std::pow(value - a * p[0] - b * p[1] - c * p[2], 2);
    }
    return sum;
  };

  const auto [best, chi2] = fit.solve();
  CHECK(chi2 == Approx(plain_chi2(best)).epsilon(1e-4));
  for (int step = 0; step < 6; ++step) {
    Triple<float> nearby = best;
    nearby.at(step / 2) += step % 2 == 0 ? 1e-3F : -1e-3F;
    CHECK(plain_chi2(nearby) > plain_chi2(best));
  }
}

TEST_CASE("a Kalman filter without scattering ends where a linear fit does") {
  const std::array<float, 5> values{0.3F, 1.1F, 1.8F, 3.4F, 3.9F};
  LinearFit3<float> fit({1e-2F, 1e-2F, 1});
  Kalman<float, 2> moving({0, 0}, {100, 100});
  Kalman<float, 2> resting = moving;
  for (float z = 0; const float value : values) {
    fit.add(1, z, 0, value, 4);
    moving.shear(0, 1, z == 0 ? 0 : 1);
    moving.measure(0, 1, 0, value, 0.25F, true);
    moving.measure(0, 1, 0, 99, 0.25F, false);
    const auto expected = resting.predict({1, z++}, 0.25F);
    resting.absorb(expected, value - expected.value, true);
  }
  const auto [line, chi2] = fit.solve();
  CHECK(moving.state[0] == Approx(line[0] + 4 * line[1]).epsilon(1e-3));
  CHECK(resting.state[0] == Approx(line[0]).epsilon(1e-3));
  for (const auto& filter : {moving, resting}) {
    CHECK(filter.state[1] == Approx(line[1]).epsilon(1e-3));
    CHECK(filter.chi2 == Approx(chi2).epsilon(1e-3));
    CHECK(filter.covariance(1, 1) == Approx(0.25 / 10).epsilon(1e-2));
  }
}

}  // namespace
}  // namespace winnow::testing
