#pragma once

namespace winnow {

struct Vector3d {
  double x;
  double y;
  double z;

  friend Vector3d operator+(const Vector3d& a, const Vector3d& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend Vector3d operator*(double factor, const Vector3d& a) { return {factor * a.x, factor * a.y, factor * a.z}; }
};

}  // namespace winnow
