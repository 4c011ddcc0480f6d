#include "integration/alignment/beam_line.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "host/system/least_squares.h"
#include "host/system/median.h"

namespace winnow {
namespace {

constexpr std::size_t min_vertices = 50;
/// A vertex that is further from the line than so many median distances is left out. That is four standard deviations.
constexpr double max_distance = 6;
constexpr double min_sigmas_of_tilt = 3;

/// Fits one projection, starting from the vertices' median.
void fit_axis(std::span<const std::array<float, 3>> vertices, int axis, double known_slope, FittedBeam& beam) {
  constexpr int rounds = 3;
  double offset = 0;
  double slope = known_slope;
  const auto residual = [&](const std::array<float, 3>& vertex) {
    return vertex.at(axis) - offset - slope * vertex[2];
  };
  std::vector<double> values(vertices.size());
  std::ranges::transform(vertices, values.begin(), residual);
  offset = median_of(values);
  for (int round = 0; round < rounds; ++round) {
    std::ranges::transform(vertices, values.begin(), [&](const auto& vertex) { return std::abs(residual(vertex)); });
    const double window = max_distance * median_of(values);
    LeastSquares fit(2);
    double count = 0;
    double sum_z = 0;
    double sum_zz = 0;
    double squares = 0;
    for (const std::array<float, 3>& vertex : vertices) {
      if (std::abs(residual(vertex)) > window) continue;
      const double z = vertex[2];
      fit.add(std::array{1., z}, vertex.at(axis), 1);
      ++count;
      sum_z += z;
      sum_zz += z * z;
      squares += std::pow(residual(vertex), 2);
    }
    const std::vector<double> line = fit.solve();
    const double slope_error = std::sqrt(squares / count / (sum_zz - sum_z * sum_z / count));
    slope = std::abs(line[1] - known_slope) > min_sigmas_of_tilt * slope_error ? line[1] : known_slope;
    offset = line[0] + (line[1] - slope) * sum_z / count;
    beam.error.at(axis) = slope_error * std::sqrt(sum_zz / count);
    beam.error.at(2 + axis) = slope_error;
  }
  beam.value.at(axis) = offset;
  beam.value.at(2 + axis) = slope;
}

}  // namespace

std::optional<FittedBeam> fit_beam_line(std::span<const std::array<float, 3>> vertices, const Beamline& known) {
  if (vertices.size() < min_vertices) return std::nullopt;
  FittedBeam beam{};
  fit_axis(vertices, 0, known.tx, beam);
  fit_axis(vertices, 1, known.ty, beam);
  return beam;
}

}  // namespace winnow
