#include <cmath>

#include "checker/statistics/curves.h"
#include "checker/statistics/threshold_search.h"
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

/// `counts[threshold][step]` events fire that threshold's line alone, up to that step.
ScannedSample sample_of(long event_count, const std::array<std::array<int, 3>, 2>& counts) {
  ScannedSample sample{.event_count = event_count};
  for (const int threshold : {0, 1}) {
    for (const int step : {0, 1, 2}) {
      ScannedEvent event{.steps_passed = {0, 0}};
      event.steps_passed[threshold] = step + 1;
      sample.events.insert(sample.events.end(), counts.at(threshold).at(step), event);
    }
  }
  return sample;
}

TEST_CASE("the rate goes to the line that keeps the most signal for it") {
  const ScannedSample background = sample_of(10'000, {{{100, 100, 10}, {100, 100, 10}}});
  const std::array signals{sample_of(100, {{{1, 2, 10}, {10, 20, 10}}})};
  const std::array steps{3, 3};
  CHECK(choose_steps(steps, background, signals, 0.001) == std::vector{2, 2});
  CHECK(choose_steps(steps, background, signals, 0.015) == std::vector{2, 1});
  CHECK(choose_steps(steps, background, signals, 0.025) == std::vector{2, 0});
  CHECK(choose_steps(steps, background, signals, 1) == std::vector{0, 0});
  CHECK(background.share_at(std::array{2, 0}) == Approx(0.022));
}

}  // namespace
}  // namespace winnow::checker
