#include "host/system/least_squares.h"

#include <stdexcept>

namespace winnow {

LeastSquares::LeastSquares(int unknowns) : equations_(unknowns, std::vector<double>(unknowns + 1)) {}

void LeastSquares::add(std::span<const double> terms, double value, double sigma, int first_unknown) {
  for (std::size_t row = 0; row < terms.size(); ++row) {
    std::vector<double>& equation = equations_[first_unknown + row];
    const double weighted = terms[row] / (sigma * sigma);
    for (std::size_t column = 0; column < terms.size(); ++column) {
      equation[first_unknown + column] += weighted * terms[column];
    }
    equation.back() += weighted * value;
  }
}

std::vector<double> LeastSquares::solve() const {
  // Gauss-Jordan elimination. The matrix is positive definite, so it needs no pivoting.
  constexpr double smallest_relative_pivot = 1e-12;
  auto rows = equations_;
  for (std::size_t pivot = 0; pivot < rows.size(); ++pivot) {
    if (!(rows[pivot][pivot] > smallest_relative_pivot * equations_[pivot][pivot])) {
      throw std::runtime_error("a fit has no unique solution");
    }
    for (std::size_t row = 0; row < rows.size(); ++row) {
      if (row == pivot) continue;
      const double factor = rows[row][pivot] / rows[pivot][pivot];
      for (std::size_t column = pivot; column <= rows.size(); ++column) {
        rows[row][column] -= factor * rows[pivot][column];
      }
    }
  }
  std::vector<double> solution(rows.size());
  for (std::size_t row = 0; row < rows.size(); ++row) solution[row] = rows[row].back() / rows[row][row];
  return solution;
}

}  // namespace winnow
