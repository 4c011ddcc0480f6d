#include "input/detector/dipole.h"

#include <cmath>
#include <memory>

#include "input/field_grid.h"

namespace winnow {

Field built_in_field(float polarity) {
  return [polarity](const Vector3d& point) {
    const double u = (point.z - 5100) / 1600;
    return Vector3d{0, polarity * 1.05 * std::exp(-u * u / 2), 0};
  };
}

Field read_field(const std::string& path, float polarity) {
  const auto grid = std::make_shared<const FieldGrid>(path);
  const double sign = (*grid)({0, 0, 5000}).y * polarity < 0 ? -1 : 1;
  return [grid, sign](const Vector3d& point) { return sign * (*grid)(point); };
}

}  // namespace winnow
