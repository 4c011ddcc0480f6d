// Figures in bins of some variable: what the checker's page plots.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "checker/statistics/figures.h"

namespace winnow::checker {

/// A horizontal axis. Its bins have one width, on a linear or a logarithmic scale.
struct Variable {
  std::string_view name;
  double low;
  double high;
  int bins;
  bool is_logarithmic = false;

  double edge(int index) const;
  /// The bin of a value, or `bins` if it is out of range.
  int bin_of(double value) const;
};

namespace against {
inline constexpr Variable p{"p [GeV]", 1.5, 150, 14, true};
inline constexpr Variable pt{"pT [GeV]", 0.05, 10, 14, true};
inline constexpr Variable eta{"η", 2, 5, 12};
inline constexpr Variable phi{"φ", -3.1416, 3.1416, 16};
inline constexpr Variable occupancy{"particles in the Velo", 0, 600, 12};
inline constexpr Variable vertex_tracks{"particles from the vertex", 4, 128, 10, true};
inline constexpr Variable parent_pt{"parent's pT [GeV]", 0.2, 50, 12, true};
inline constexpr Variable parent_lifetime{"parent's lifetime [ps]", 0.05, 500, 16, true};
}  // namespace against

/// One figure in bins of a variable. Use only one of `count`, `add` and `fill` for each curve. They ignore a `place`
/// that is out of range.
class Curve {
 public:
  Curve() = default;
  explicit Curve(const Variable& variable) : variable_(variable), bins_(variable.bins) {}

  /// Counts a trial, for a curve of the share that passes in each bin.
  void count(double place, bool passes);
  /// Adds an entry, for a curve of the width of the entries in each bin.
  void add(double place, double entry);
  /// Counts a value, for a normalised histogram.
  void fill(double place);

  void merge(const Curve& other);
  /// The edges, and the figure of each bin.
  CurveFigures figures() const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(variable_.low, variable_.high, variable_.bins, variable_.is_logarithmic, bins_);
  }

 private:
  struct Bin {
    Ratio ratio;
    Distribution entries;
    std::int64_t places = 0;

    template <class Archive>
    void serialize(Archive& archive) {
      archive(ratio, entries, places);
    }
  };

  Bin* bin_at(double place);

  Variable variable_{};
  std::vector<Bin> bins_;
};

/// The curves of one measure and variable share a plot, in which `series` tells them apart.
class Curves {
 public:
  Curve& of(std::string_view measure, const Variable& variable, std::string_view series);
  void merge(const Curves& other);
  /// Leaves out the curves that never rise above 0.
  void summarise(Summary& summary) const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(curves_);
  }

 private:
  std::map<std::tuple<std::string, std::string, std::string>, Curve> curves_;
};

}  // namespace winnow::checker
