// The dipole's field as the gradient of a potential, so that it has no curl. For magnet down, in tesla and metres,
//
//   potential = Σ c_ij(z) · x^2i · y^(2j + 1),   for i + j ≤ 4,
//
// which has the magnet's two mirror symmetries. Each c_ij is a cubic B-spline on evenly spaced knots.
#pragma once

#include <algorithm>
#include <array>

namespace winnow {

struct DipoleModel {
  static constexpr int degree = 4;  // the largest i + j
  static constexpr int terms = (degree + 1) * (degree + 2) / 2;

  // The knots in z, in mm. There is no field outside their range.
  static constexpr double first_z = -500;
  static constexpr double knot_spacing = 400;
  static constexpr int intervals = 36;

  /// Four splines overlap in an interval. Row s has the coefficients of 1, t, t² and t³ in the s-th, for t from 0 to 1.
  static constexpr int overlap = 4;
  static constexpr std::array<std::array<double, overlap>, overlap> spline_pieces{
      {{1 / 6., -0.5, 0.5, -1 / 6.}, {4 / 6., 0, -1, 0.5}, {1 / 6., 0.5, 0.5, -0.5}, {0, 0, 0, 1 / 6.}}};

  /// The half-sizes of the opening, in mm. Further out, the field is taken to be that at its edge.
  static constexpr double half_width(double z) { return std::clamp(0.35 * z, 280., 3600.); }
  static constexpr double half_height(double z) { return std::clamp(0.23 * z, 185., 2600.); }

  /// For each spline, the weight of each term. Terms are in the order of i, and then of j.
  std::array<std::array<float, terms>, intervals + overlap - 1> potential;
};

}  // namespace winnow
