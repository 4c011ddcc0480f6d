#include "input/field/dipole.h"

#include <memory>

#include "input/field/field_grid.h"
#include "input/parameters.h"

namespace winnow {
namespace {

constexpr double metres_per_mm = 1e-3;

/// The model, rearranged for speed: in each interval, each c_ij is one cubic.
class Dipole {
 public:
  Dipole(const DipoleModel& model, float polarity) {
    for (int interval = 0; interval < DipoleModel::intervals; ++interval) {
      for (int power = 0; power < DipoleModel::overlap; ++power) {
        for (int term = 0; term < DipoleModel::terms; ++term) {
          double sum = 0;
          for (int spline = 0; spline < DipoleModel::overlap; ++spline) {
            sum += DipoleModel::spline_pieces[spline][power] * model.potential[interval + spline][term];
          }
          cubics_[interval][power][term] = static_cast<float>(-polarity * sum);
        }
      }
    }
  }

  Vector3d operator()(const Vector3d& point) const {
    const double position = (point.z - DipoleModel::first_z) * (1 / DipoleModel::knot_spacing);
    if (!(position >= 0 && position < DipoleModel::intervals)) return {};
    const int interval = static_cast<int>(position);
    const auto t = static_cast<float>(position - interval);
    const auto& [constant, linear, quadratic, cubic] = cubics_[interval];
    Terms c;
    Terms dc_dt;
    for (std::size_t term = 0; term < c.size(); ++term) {
      c[term] = std::fma(t, std::fma(t, std::fma(t, cubic[term], quadratic[term]), linear[term]), constant[term]);
      dc_dt[term] = std::fma(t, std::fma(3 * t, cubic[term], 2 * quadratic[term]), linear[term]);
    }

    const float x = within(point.x, DipoleModel::half_width(point.z));
    const float y = within(point.y, DipoleModel::half_height(point.z));
    const auto [value, d_dx2, d_dy2] = polynomial(c, x * x, y * y);
    const float d_dt = polynomial(dc_dt, x * x, y * y).value;
    constexpr auto dt_dz = static_cast<float>(1 / (DipoleModel::knot_spacing * metres_per_mm));
    return {2 * x * y * d_dx2, value + 2 * y * y * d_dy2, y * d_dt * dt_dz};
  }

 private:
  /// The coefficients c_ij, padded by one so that they fill whole SIMD vectors.
  using Terms = std::array<float, DipoleModel::terms + 1>;

  struct WithSlopes {
    float value = 0;
    float d_dx2 = 0;
    float d_dy2 = 0;
  };

  static float within(double coordinate, double limit) {
    return static_cast<float>(std::clamp(coordinate, -limit, limit) * metres_per_mm);
  }

  /// Σ c_ij · x2^i · y2^j, by Horner's rule in both.
  [[gnu::always_inline]] static WithSlopes polynomial(const Terms& c, float x2, float y2) {
    int term = DipoleModel::terms;
    WithSlopes sum{.value = c[--term]};
#pragma GCC unroll 4
    for (int i = DipoleModel::degree - 1; i >= 0; --i) {
      float row_slope = c[--term];
      float row = std::fma(row_slope, y2, c[--term]);
#pragma GCC unroll 4
      for (int j = DipoleModel::degree - i - 2; j >= 0; --j) {
        row_slope = std::fma(row_slope, y2, row);
        row = std::fma(row, y2, c[--term]);
      }
      sum = {std::fma(sum.value, x2, row), std::fma(sum.d_dx2, x2, sum.value), std::fma(sum.d_dy2, x2, row_slope)};
    }
    return sum;
  }

  std::array<std::array<Terms, DipoleModel::overlap>, DipoleModel::intervals> cubics_{};
};

}  // namespace

Field dipole_field(const DipoleModel& model, float polarity) { return Dipole(model, polarity); }

Field built_in_field(float polarity) { return dipole_field(built_in_dipole_model(), polarity); }

Field read_field(const std::string& path, float polarity) {
  if (path.ends_with(".json")) return dipole_field(read_dipole_model(path), polarity);
  const auto grid = std::make_shared<const FieldGrid>(path);
  const double sign = grid->opposes(polarity) ? -1 : 1;
  return [grid, sign](const Vector3d& point) { return sign * (*grid)(point); };
}

}  // namespace winnow
