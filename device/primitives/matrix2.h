// Vectors and matrices of the plane across the beam, in each lane.
#pragma once

#include "device/primitives/math.h"

namespace winnow {

struct Vector2 {
  Floats x = 0.F;
  Floats y = 0.F;
};

struct Matrix2 {
  Floats xx = 0.F;
  Floats xy = 0.F;
  Floats yx = 0.F;
  Floats yy = 0.F;

  WINNOW_DEVICE Matrix2 transposed() const { return {xx, yx, xy, yy}; }

  WINNOW_DEVICE Matrix2 inverse() const {
    const Floats scale = 1.F / (xx * yy - xy * yx);
    return {yy * scale, -xy * scale, -yx * scale, xx * scale};
  }
};

WINNOW_DEVICE inline Vector2 operator+(const Vector2& a, const Vector2& b) { return {a.x + b.x, a.y + b.y}; }
WINNOW_DEVICE inline Vector2 operator-(const Vector2& a, const Vector2& b) { return {a.x - b.x, a.y - b.y}; }
WINNOW_DEVICE inline Vector2 operator*(Floats scale, const Vector2& a) { return {scale * a.x, scale * a.y}; }
WINNOW_DEVICE inline Floats dot(const Vector2& a, const Vector2& b) { return fma(a.x, b.x, a.y * b.y); }

/// a·bᵀ
WINNOW_DEVICE inline Matrix2 outer(const Vector2& a, const Vector2& b) {
  return {a.x * b.x, a.x * b.y, a.y * b.x, a.y * b.y};
}

WINNOW_DEVICE inline Matrix2 operator+(const Matrix2& a, const Matrix2& b) {
  return {a.xx + b.xx, a.xy + b.xy, a.yx + b.yx, a.yy + b.yy};
}
WINNOW_DEVICE inline Matrix2 operator-(const Matrix2& a, const Matrix2& b) {
  return {a.xx - b.xx, a.xy - b.xy, a.yx - b.yx, a.yy - b.yy};
}
WINNOW_DEVICE inline Matrix2 operator*(Floats scale, const Matrix2& a) {
  return {scale * a.xx, scale * a.xy, scale * a.yx, scale * a.yy};
}
WINNOW_DEVICE inline Vector2 operator*(const Matrix2& a, const Vector2& b) {
  return {dot(Vector2{a.xx, a.xy}, b), dot(Vector2{a.yx, a.yy}, b)};
}
WINNOW_DEVICE inline Matrix2 operator*(const Matrix2& a, const Matrix2& b) {
  const Vector2 left = a * Vector2{b.xx, b.yx};
  const Vector2 right = a * Vector2{b.xy, b.yy};
  return {left.x, right.x, left.y, right.y};
}

}  // namespace winnow
