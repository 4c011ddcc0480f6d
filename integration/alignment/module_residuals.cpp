#include "integration/alignment/module_residuals.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "device/event_model/units.h"
#include "host/system/text.h"

namespace winnow {
namespace {

struct Monitored {
  ElementKind kind;
  std::string_view plural;
  /// A `mean_offset` above this costs physics, and is well above what an aligned detector shows.
  double tolerance;
};

constexpr std::array monitored{Monitored{ElementKind::velo_half, "the Velo's halves", 15 * um},
                               Monitored{ElementKind::velo_module, "the Velo's modules", 10 * um},
                               Monitored{ElementKind::ut_stave, "the UT's staves", 30 * um},
                               Monitored{ElementKind::scifi_module, "the SciFi's modules", 80 * um}};

/// The error of a mean of fewer is too uncertain.
constexpr std::int64_t min_hits = 5;

std::span<const std::int64_t> counters_of(const Histograms& histograms, ElementKind kind, std::string_view what) {
  const std::string name = fmt::format("{}_{}", element_kind_names.at(static_cast<int>(kind)), what);
  const auto found = std::ranges::find(histograms.all(), name, &Histograms::Histogram::name);
  return found == histograms.all().end() || !found->is_counters ? std::span<const std::int64_t>{} : found->bins();
}

/// Whether the means scatter far more than their errors allow.
bool is_significant(const std::vector<ModuleResiduals>& residuals, ElementKind kind) {
  constexpr double min_sigmas = 8;
  double excess = 0;
  int count = 0;
  for (const ModuleResiduals& module : residuals) {
    if (module.element.kind != kind || module.hits < min_hits || module.error == 0) continue;
    excess += std::pow(module.mean / module.error, 2) - 1;
    ++count;
  }
  return excess > min_sigmas * std::sqrt(2. * count);
}

}  // namespace

std::vector<ModuleResiduals> module_residuals(const Histograms& histograms) {
  // This is so for a Gaussian.
  const double sigma_per_mean_distance = std::sqrt(std::numbers::pi / 2);
  std::vector<ModuleResiduals> all;
  for (const Monitored& group : monitored) {
    const auto hits = counters_of(histograms, group.kind, "hits");
    const auto misses = counters_of(histograms, group.kind, "misses");
    for (const char axis : {'x', 'y'}) {
      const auto plus = counters_of(histograms, group.kind, fmt::format("{}_plus_um", axis));
      const auto minus = counters_of(histograms, group.kind, fmt::format("{}_minus_um", axis));
      for (std::size_t number = 0; number < std::min({hits.size(), plus.size(), minus.size()}); ++number) {
        const std::int64_t missed = number < misses.size() ? misses[number] : 0;
        if (hits[number] + missed == 0) continue;
        const double count = std::max(static_cast<double>(hits[number]), 1.);
        const double sigma = sigma_per_mean_distance * static_cast<double>(plus[number] + minus[number]) * um / count;
        all.push_back({{group.kind, static_cast<int>(number)},
                       axis,
                       hits[number],
                       missed,
                       static_cast<double>(plus[number] - minus[number]) * um / count,
                       sigma / std::sqrt(count)});
      }
    }
  }
  return all;
}

double mean_offset(const std::vector<ModuleResiduals>& residuals, ElementKind kind) {
  double squares = 0;
  double hits = 0;
  for (const ModuleResiduals& module : residuals) {
    if (module.element.kind != kind || module.hits < min_hits) continue;
    squares += static_cast<double>(module.hits) * (std::pow(module.mean, 2) - std::pow(module.error, 2));
    hits += static_cast<double>(module.hits);
  }
  return squares > 0 ? std::sqrt(squares / hits) : 0;
}

std::optional<std::string> alignment_warning(const Histograms& histograms) {
  const std::vector<ModuleResiduals> residuals = module_residuals(histograms);
  std::vector<std::string> findings;
  for (const auto& [kind, plural, tolerance] : monitored) {
    const double offset = mean_offset(residuals, kind);
    if (offset > tolerance && is_significant(residuals, kind))
      findings.push_back(fmt::format("{:.3f} mm in {}", offset, plural));
  }
  if (findings.empty()) return std::nullopt;
  return fmt::format("the alignment is off: tracks have mean residuals of {}; `winnow align` fits a new one",
                     joined(findings));
}

}  // namespace winnow
