#include "host/system/least_squares.h"

#include <stdexcept>

#include "host/system/eigen.h"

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
  constexpr double min_pivot = 1e-12;
  const Eigen::Index unknowns = std::ssize(equations_);
  // One equation in each column, so the right-hand sides are the last row.
  Eigen::MatrixXd storage(unknowns + 1, unknowns);
  for (Eigen::Index i = 0; i < unknowns; ++i) storage.col(i) = Eigen::VectorXd::Map(equations_[i].data(), unknowns + 1);
  auto matrix = storage.topRows(unknowns);

  // With a diagonal of ones, the pivots do not depend on the units of the unknowns.
  const Eigen::VectorXd scale = matrix.diagonal().cwiseSqrt().cwiseInverse();
  matrix = scale.asDiagonal() * matrix * scale.asDiagonal();
  const Eigen::LDLT<Eigen::Ref<Eigen::MatrixXd>> factors(matrix);
  if (!(factors.vectorD().array() > min_pivot).all()) throw std::runtime_error("a fit has no unique solution");

  std::vector<double> solution(unknowns);
  auto values = Eigen::VectorXd::Map(solution.data(), unknowns);
  values = factors.solve(scale.asDiagonal() * storage.row(unknowns).transpose());
  values.array() *= scale.array();
  return solution;
}

}  // namespace winnow
