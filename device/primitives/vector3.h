// A point or a direction in each lane.
#pragma once

#include "device/primitives/math.h"

namespace winnow {

struct Vector3 {
  Floats x;
  Floats y;
  Floats z;
};

WINNOW_DEVICE inline Vector3 operator+(const Vector3& a, const Vector3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
WINNOW_DEVICE inline Vector3 operator-(const Vector3& a, const Vector3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
WINNOW_DEVICE inline Vector3 operator*(Floats scale, const Vector3& a) {
  return {scale * a.x, scale * a.y, scale * a.z};
}

WINNOW_DEVICE inline Floats dot(const Vector3& a, const Vector3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

/// It uses no fma, so that swapping the arguments changes only the sign.
WINNOW_DEVICE inline Vector3 cross(const Vector3& a, const Vector3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

WINNOW_DEVICE inline Floats length_squared(const Vector3& a) { return dot(a, a); }
WINNOW_DEVICE inline Floats length(const Vector3& a) { return sqrt(dot(a, a)); }
WINNOW_DEVICE inline Floats transverse_length(const Vector3& a) { return sqrt(square(a.x) + square(a.y)); }

WINNOW_DEVICE inline Floats pseudorapidity(const Vector3& a) {
  return with_sign_of(log((length(a) + abs(a.z)) / transverse_length(a)), a.z);
}

}  // namespace winnow
