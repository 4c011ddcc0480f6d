#include "checker/statistics/threshold_grid.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

namespace winnow::checker {
namespace {

constexpr int signal_steps = 50;
constexpr double background_factor = 0.93;
constexpr int max_background_steps = 150;

/// The number with the fewest digits that leaves about so many of the sorted values below it.
std::optional<float> limit_at(std::span<const float> sorted, double rank, double tolerance) {
  const auto at = [&](double place) {
    return sorted[static_cast<std::size_t>(std::clamp(place, 0., std::ssize(sorted) - 1.))];
  };
  const float low = at(rank - 1 - tolerance);
  const auto above = std::ranges::upper_bound(sorted, low);
  if (above == sorted.end()) return std::nullopt;
  const float high = std::max(at(rank + tolerance), *above);
  for (int digits = 1; digits <= std::numeric_limits<float>::max_digits10; ++digits) {
    const float limit = std::stof(fmt::format("{:.{}g}", double{low} / 2 + double{high} / 2, digits));
    if (limit > low && limit < high && !std::ranges::binary_search(sorted, limit)) return limit;
  }
  return std::nullopt;
}

}  // namespace

std::vector<float> threshold_grid(float loosest, std::vector<float> signal, std::vector<float> background) {
  for (std::vector<float>* const values : {&signal, &background}) {
    std::erase_if(*values, [](float value) { return !std::isnormal(value) && value != 0; });
    std::ranges::sort(*values);
  }
  std::vector<float> grid;
  const auto add = [&](std::optional<float> limit) {
    if (limit && *limit > loosest) grid.push_back(*limit);
  };
  const double spacing = static_cast<double>(signal.size()) / signal_steps;
  for (int step = 1; step < signal_steps && !signal.empty(); ++step) add(limit_at(signal, step * spacing, spacing / 3));
  const auto all = static_cast<double>(background.size());
  double left = all;
  for (int step = 0; step < max_background_steps && left * background_factor >= 1; ++step) {
    left *= background_factor;
    add(limit_at(background, all - left, left * (1 - background_factor) / 3));
  }
  std::ranges::sort(grid);
  grid.erase(std::unique(grid.begin(), grid.end()), grid.end());
  return grid;
}

}  // namespace winnow::checker
