// Solves the normal equations for the movements of halves, layers and modules.
//
// Tracks cannot see some movements, such as a shear of the whole detector. Priors hold those: each kind of element is
// taken to scatter about its place in the first geometry, with one width for each way in which it moves.
#pragma once

#include "integration/alignment/normal_equations.h"

namespace winnow {

/// One fitted number.
struct FittedMovement {
  Element element;
  /// Its place in a `Movement`.
  int freedom;
  double value;
  /// By how much it would differ in another sample, with the method's bias. It is 0 if the element had too few tracks,
  /// and was left alone.
  double error;
  /// Those of its modules, added up.
  std::int64_t tracks;
};

class MovementFit {
 public:
  static constexpr int min_tracks = 30;

  enum class Priors {
    /// Wide ones, such as a survey leaves. This is quick, and gives no errors.
    survey,
    /// As wide as the data show them to be, so that a good detector gets no noise in its weak modes.
    fitted
  };

  MovementFit(const GeometryFiles& files, const Conditions& conditions);

  const NormalEquations::Centres& centres() const { return centres_; }

  /// `sums` must come from the geometry that is moved by `movements`. Returns the RMS over the tracks of how far this
  /// step has moved a module in x, for the Velo, the UT and the SciFi.
  std::array<double, 3> step(const NormalEquations& sums, Priors priors);

  /// All from the first geometry. A module's is beyond that of its half or layer.
  Movements movements() const;
  const std::vector<FittedMovement>& fitted() const { return fitted_; }

 private:
  struct Prior {
    double survey;
    double width;
  };
  /// How an unknown moves those of the normal equations.
  using Effects = std::vector<std::pair<int, double>>;
  struct Unknown {
    int prior;
    std::vector<int> modules;
    Effects effects;
  };
  struct Equations;

  Effects effects_on(Element module, int group, Element element, int freedom) const;
  void list_unknowns(const NormalEquations& sums);
  Equations equations_of(const NormalEquations& sums);
  std::vector<double> solve(const Equations& equations, Priors priors);

  NormalEquations::Centres centres_;
  /// Of the strips in each UT stave and SciFi module.
  std::map<Element, double> dxdy_;
  std::vector<Prior> priors_;
  /// Those of `fitted_`, and then those of the magnet model's errors.
  std::vector<Unknown> unknowns_;
  std::vector<FittedMovement> fitted_;
};

}  // namespace winnow
