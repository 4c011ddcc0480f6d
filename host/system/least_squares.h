#pragma once

#include <span>
#include <vector>

namespace winnow {

/// A linear fit, by its normal equations.
class LeastSquares {
 public:
  explicit LeastSquares(int unknowns);

  /// Adds the measurement `value` ± `sigma` of the sum of `terms`, each times its unknown. The terms belong
  /// to the unknowns from `first_unknown` on.
  void add(std::span<const double> terms, double value, double sigma, int first_unknown = 0);

  /// Throws if the measurements do not fix the unknowns.
  std::vector<double> solve() const;

 private:
  /// One equation in each row, with its right-hand side last.
  std::vector<std::vector<double>> equations_;
};

}  // namespace winnow
