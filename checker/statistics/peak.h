#pragma once

#include <array>
#include <cmath>

#include "checker/masses.h"
#include "checker/statistics/figures.h"

namespace winnow::checker {

using Momentum = std::array<double, 3>;

inline double invariant_mass(const Momentum& a, Kind first, const Momentum& b, Kind second) {
  const auto energy = [](const Momentum& p, Kind kind) { return std::hypot(std::hypot(p[0], p[1], p[2]), kind.mass); };
  const double total = energy(a, first) + energy(b, second);
  const double p = std::hypot(a[0] + b[0], a[1] + b[1], a[2] + b[2]);
  return std::sqrt(std::max((total - p) * (total + p), 0.));
}

/// How often both daughters of a decay are found, and the mass that they then give.
struct Peak {
  Ratio found;
  Distribution mass;

  void merge(const Peak& other) {
    found.merge(other.found);
    mass.merge(other.mass);
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(found, mass);
  }

  static std::vector<FigureTable::Column> columns() {
    return {{"found", Style::counts_and_percent},
            {"median", Style::mev},
            {"offset", Style::percent},
            {"resolution", Style::mev}};
  }

  FigureTable::Row row(const char* name, Kind mother) const {
    const Figure median = mass.median();
    Figure offset = median;
    if (median.value) offset.value = *median.value / mother.mass - 1;
    return {name, {found.figure(), median, offset, mass.width()}};
  }
};

}  // namespace winnow::checker
