// Quantities of momenta.
#pragma once

#include "device/primitives/vector3.h"

namespace winnow::quantity {

/// A four-momentum, in the form that keeps its digits.
struct Body {
  Vector3 momentum;
  Floats mass;
};

WINNOW_DEVICE inline Body operator+(const Body& a, const Body& b) {
  const Floats m2_a = square(a.mass);
  const Floats m2_b = square(b.mass);
  const Floats p2_a = length_squared(a.momentum);
  const Floats p2_b = length_squared(b.momentum);
  // E·E − p·p loses its digits in a fast, light pair, so it is written as (E²E² − (p·p)²) / (E·E + p·p).
  const Floats squares = m2_a * m2_b + (m2_a * p2_b + m2_b * p2_a) + length_squared(cross(a.momentum, b.momentum));
  const Floats product = squares / (sqrt((p2_a + m2_a) * (p2_b + m2_b)) + dot(a.momentum, b.momentum));
  return {a.momentum + b.momentum, sqrt(m2_a + m2_b + 2.F * product)};
}

WINNOW_DEVICE inline Floats pair_mass(const Vector3& a, const Vector3& b, Floats first_mass, Floats second_mass) {
  return (Body{a, first_mass} + Body{b, second_mass}).mass;
}

WINNOW_DEVICE inline Floats p(const Vector3& momentum) { return length(momentum); }
WINNOW_DEVICE inline Floats pt(const Vector3& momentum) { return transverse_length(momentum); }
WINNOW_DEVICE inline Floats eta(const Vector3& momentum) { return pseudorapidity(momentum); }
WINNOW_DEVICE inline Floats phi(const Vector3& momentum) { return atan2(momentum.y, momentum.x); }

WINNOW_DEVICE inline Floats sin2_opening_angle(const Vector3& a, const Vector3& b) {
  return length_squared(cross(a, b)) / (length_squared(a) * length_squared(b));
}

/// The momentum of `a` across the sum of the two: the ordinate of the Armenteros plot.
WINNOW_DEVICE inline Floats relative_pt(const Vector3& a, const Vector3& b) {
  return length(cross(a, b)) / length(a + b);
}

}  // namespace winnow::quantity
