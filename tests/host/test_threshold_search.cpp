#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "checker/statistics/threshold_grid.h"
#include "checker/statistics/threshold_search.h"
#include "tests/support/catch.h"

namespace winnow::checker {
namespace {

/// `counts[line][step]` events fire that line alone, up to that step of its one cut.
ScannedSample sample_of(int event_count, const std::array<std::array<int, 3>, 2>& counts, double weight = 1) {
  ScannedSample sample{std::vector<bool>(event_count), {{}, {}}, weight};
  for (int event = 0; const int line : {0, 1}) {
    for (const int step : {0, 1, 2}) {
      for (int count = counts.at(line).at(step); count > 0; --count) {
        sample.of_line[line].event.push_back(event++);
        sample.of_line[line].steps_passed.push_back(step + 1);
      }
    }
  }
  return sample;
}

std::vector<int> best_steps(const CutMenu& menu, const ScannedSample& background,
                            std::span<const ScannedSample> signals) {
  return choose_steps(menu, background, signals, std::array{1.}).front();
}

struct TwoLines {
  ScannedSample background = sample_of(10'000, {{{100, 100, 10}, {100, 100, 10}}});
  std::vector<ScannedSample> signals{sample_of(100, {{{1, 2, 10}, {10, 20, 10}}})};
  CutMenu menu{{3, 3}, {{{0}}, {{1}}}};

  std::vector<int> steps_within(double share) {
    menu.max_share = share;
    return best_steps(menu, background, signals);
  }
};

TEST_CASE("the rate goes to the line that keeps the most signal for it") {
  TwoLines test;
  CHECK(test.steps_within(0.001) == std::vector{2, 2});
  CHECK(test.steps_within(0.015) == std::vector{2, 1});
  CHECK(test.steps_within(0.025) == std::vector{2, 0});
  CHECK(test.steps_within(1) == std::vector{0, 0});
  CHECK(test.background.kept_at(test.menu, std::array{2, 0}) == 220);
}

TEST_CASE("a signal's weight draws the rate to its line, and a budget holds a line back") {
  TwoLines test;
  test.signals.push_back(sample_of(100, {{{10, 20, 10}, {1, 2, 10}}}, 3));
  CHECK(test.steps_within(0.015) == std::vector{1, 2});
  test.menu.lines[0].max_share = 0.005;
  CHECK(test.steps_within(0.015) == std::vector{2, 1});
}

TEST_CASE("lines that share a cut pay for it together, and events that others keep are free") {
  TwoLines test;
  test.menu = {{3}, {{{0}}, {{0}}}};
  CHECK(test.steps_within(0.015) == std::vector{2});
  CHECK(test.steps_within(0.025) == std::vector{1});
  std::fill_n(test.background.is_kept.begin(), 210, true);
  CHECK(test.steps_within(0.035) == std::vector{1});
  std::fill_n(test.background.is_kept.begin(), 310, true);
  CHECK(test.steps_within(0.043) == std::vector{0});
}

TEST_CASE("a line that wants two candidates counts its second best") {
  const CutMenu menu{{3}, {{{0}, 2}}};
  const ScannedSample sample{std::vector<bool>(3), {{{0, 1, 1, 1, 2, 2}, {3, 1, 3, 2, 3, 1}}}};
  CHECK(sample.events_of(menu, 0, std::array{0}) == std::vector{1, 2});
  CHECK(sample.events_of(menu, 0, std::array{1}) == std::vector{1});
  CHECK(sample.events_of(menu, 0, std::array{2}).empty());
}

TEST_CASE("six cuts that are tuned on a few background events keep their budget on fresh ones") {
  constexpr int cuts = 6;
  constexpr int steps = 40;
  std::mt19937 random(1);
  // Only the first three cuts tell the signal from the background.
  const auto draw = [&](int events, double signal_shift) {
    ScannedSample sample{std::vector<bool>(events), {{}}};
    for (int event = 0; event < events; ++event) {
      sample.of_line[0].event.push_back(event);
      for (int cut = 0; cut < cuts; ++cut) {
        double value = cut < 3 ? signal_shift : 0;
        for (int term = 0; term < 12; ++term) value += static_cast<double>(random()) * 0x1p-32 - 0.5;
        sample.of_line[0].steps_passed.push_back(std::clamp(static_cast<int>(6 * (value + 3)), 1, steps));
      }
    }
    return sample;
  };
  CutMenu menu{std::vector(cuts, steps), {{.cuts = std::vector<int>(cuts), .max_share = 0.003}}};
  std::iota(menu.lines[0].cuts.begin(), menu.lines[0].cuts.end(), 0);
  const std::array signals{draw(1000, 1.5)};
  const std::vector<int> chosen = best_steps(menu, draw(6000, 0), signals);
  // Equal cuts on the three would keep 29% of the signal in 300 of these events.
  CHECK(draw(100'000, 0).kept_at(menu, chosen) < 380);
  CHECK(draw(10'000, 1.5).kept_at(menu, chosen) > 2000);
}

TEST_CASE("a threshold's values are short, and lie between those of the candidates") {
  CHECK(threshold_grid(0, {1, 1, 2, 2, 3, 3}, {1, 1, 1, 2}) == std::vector{1.5F, 2.5F});
  CHECK(threshold_grid(2, {1, 1, 2, 2, 3, 3}, {NAN, INFINITY}) == std::vector{2.5F});
  CHECK(threshold_grid(0, {}, {7}).empty());
  std::vector<float> many(100'000);
  std::iota(many.begin(), many.end(), 0.5F);
  const std::vector<float> grid = threshold_grid(0, many, many);
  CHECK((std::ssize(grid) > 100 && std::ssize(grid) < max_threshold_steps));
  CHECK(grid.front() == 2000);
}

}  // namespace
}  // namespace winnow::checker
