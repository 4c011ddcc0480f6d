#pragma once

#include <cmath>

namespace winnow {

struct Vector3d {
  double x;
  double y;
  double z;

  friend Vector3d operator+(const Vector3d& a, const Vector3d& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend Vector3d operator-(const Vector3d& a, const Vector3d& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend Vector3d operator*(double factor, const Vector3d& a) { return {factor * a.x, factor * a.y, factor * a.z}; }
  friend double dot(const Vector3d& a, const Vector3d& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
  friend Vector3d cross(const Vector3d& a, const Vector3d& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  }

  double length() const { return std::sqrt(dot(*this, *this)); }
  /// The distance from the z axis.
  double radius() const { return std::sqrt(x * x + y * y); }
  Vector3d unit() const { return 1 / length() * *this; }

  /// a·u + b·v, where u and v make an orthonormal basis with this unit vector.
  Vector3d sideways(double a, double b) const {
    const double sign = std::copysign(1., z);
    const double k = -1 / (sign + z);
    return a * Vector3d{1 + sign * x * x * k, sign * x * y * k, -sign * x} +
           b * Vector3d{x * y * k, sign + y * y * k, -y};
  }
};

}  // namespace winnow
