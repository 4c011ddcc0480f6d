#include "input/tuning/dipole_fit.h"

#include <cmath>
#include <vector>

#include "host/system/least_squares.h"

namespace winnow {
namespace {

constexpr double metres_per_mm = 1e-3;
constexpr int planes_per_interval = 5;
constexpr int points_across = 10;

/// The error that the fit gives a point, relative to one on the axis. Towards the edge of the opening, where u and v
/// are ±1, tracks are rare and the field is wild.
double relative_error(double u, double v) {
  constexpr double excess_at_edge = 3;
  const double radius_squared = u * u + v * v;
  return 1 + excess_at_edge * radius_squared * radius_squared;
}

/// Adds the three components of `measured`, at the point (x, y) in metres and the fraction t of an interval.
void add_point(LeastSquares& fit, int interval, double t, double x, double y, const Vector3d& measured, double error) {
  std::vector<double> bx;
  std::vector<double> by;
  std::vector<double> bz;
  for (const auto& [constant, linear, quadratic, cubic] : DipoleModel::spline_pieces) {
    const double spline = constant + t * (linear + t * (quadratic + t * cubic));
    const double slope = (linear + t * (2 * quadratic + 3 * t * cubic)) / (DipoleModel::knot_spacing * metres_per_mm);
    for (int i = 0; i <= DipoleModel::degree; ++i) {
      for (int j = 0; i + j <= DipoleModel::degree; ++j) {
        const double power = std::pow(x * x, i) * std::pow(y * y, j);
        bx.push_back(spline * power * y * 2 * i / x);  // no point has x = 0
        by.push_back(spline * power * (2 * j + 1));
        bz.push_back(slope * power * y);
      }
    }
  }
  const int first_unknown = interval * DipoleModel::terms;
  fit.add(bx, measured.x, error, first_unknown);
  fit.add(by, measured.y, error, first_unknown);
  fit.add(bz, measured.z, error, first_unknown);
}

/// The mean over the four mirror images of a point, with the signs that the model's symmetry gives them.
Vector3d symmetrised(const Field& field, const Vector3d& point) {
  Vector3d mean{};
  for (const double x_sign : {-1, 1}) {
    for (const double y_sign : {-1, 1}) {
      const Vector3d b = field({x_sign * point.x, y_sign * point.y, point.z});
      mean = mean + 0.25 * Vector3d{x_sign * y_sign * b.x, b.y, y_sign * b.z};
    }
  }
  return mean;
}

}  // namespace

DipoleModel fit_dipole(const Field& field) {
  DipoleModel model{};
  LeastSquares fit(static_cast<int>(model.potential.size()) * DipoleModel::terms);
  for (int plane = 0; plane < DipoleModel::intervals * planes_per_interval; ++plane) {
    const int interval = plane / planes_per_interval;
    const double t = (plane % planes_per_interval + 0.5) / planes_per_interval;
    const double z = DipoleModel::first_z + (interval + t) * DipoleModel::knot_spacing;
    for (int row = 0; row < points_across; ++row) {
      for (int column = 0; column < points_across; ++column) {
        const double u = (column + 0.5) / points_across;
        const double v = (row + 0.5) / points_across;
        const Vector3d point{u * DipoleModel::half_width(z), v * DipoleModel::half_height(z), z};
        add_point(fit, interval, t, point.x * metres_per_mm, point.y * metres_per_mm, symmetrised(field, point),
                  relative_error(u, v));
      }
    }
  }

  const std::vector<double> solution = fit.solve();
  auto next = solution.begin();
  for (auto& spline : model.potential) {
    for (float& weight : spline) weight = static_cast<float>(*next++);
  }
  return model;
}

}  // namespace winnow
