#pragma once

#include <algorithm>
#include <cmath>

#include "input/vector3d.h"

namespace winnow {

/// Energy and momentum, in MeV.
struct FourVector {
  double e;
  Vector3d p;

  static FourVector on_shell(const Vector3d& momentum, double mass) {
    return {std::sqrt(dot(momentum, momentum) + mass * mass), momentum};
  }

  friend FourVector operator+(const FourVector& a, const FourVector& b) { return {a.e + b.e, a.p + b.p}; }
  friend FourVector operator-(const FourVector& a, const FourVector& b) { return {a.e - b.e, a.p - b.p}; }
  friend double dot(const FourVector& a, const FourVector& b) { return a.e * b.e - dot(a.p, b.p); }

  double mass() const { return std::sqrt(std::max(0., dot(*this, *this))); }

  /// Boosts from the rest frame of a body to the frame in which that body has the four-momentum `body`. The mass is
  /// passed since rounding loses it in the four-momentum of a fast body.
  FourVector boosted(const FourVector& body, double body_mass) const {
    const double energy = (e * body.e + dot(p, body.p)) / body_mass;
    return {energy, p + (e + energy) / (body.e + body_mass) * body.p};
  }
};

}  // namespace winnow
