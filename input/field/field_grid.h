#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "input/vector3d.h"

namespace winnow {

/// A magnetic field on a regular grid. docs/tuning.md describes the file.
class FieldGrid {
 public:
  explicit FieldGrid(const std::string& path);

  /// The field at a point in tesla, interpolated linearly. Outside the grid there is none.
  Vector3d operator()(const Vector3d& point) const;

 private:
  std::array<int, 3> nodes_{};
  std::array<float, 3> origin_{};
  std::array<float, 3> spacing_{};
  double tesla_per_count_ = 0;
  std::vector<std::array<std::int16_t, 3>> counts_;
};

}  // namespace winnow
