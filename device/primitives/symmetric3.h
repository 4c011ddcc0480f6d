// The normal equations of a fit with three unknowns. `T` is float or Floats.
#pragma once

#include <array>

#include "device/backend/scalar_math.h"

namespace winnow {

template <class T>
using Triple = std::array<T, 3>;

template <class T>
struct Symmetric3 {
  T xx;
  T xy;
  T yy;
  T xz;
  T yz;
  T zz;

  WINNOW_DEVICE T determinant() const {
    return xx * (yy * zz - yz * yz) + xy * (xz * yz - xy * zz) + xz * (xy * yz - xz * yy);
  }

  WINNOW_DEVICE Symmetric3 inverse() const {
    const T scale = 1.F / determinant();
    return {(yy * zz - yz * yz) * scale, (xz * yz - xy * zz) * scale, (xx * zz - xz * xz) * scale,
            (xy * yz - xz * yy) * scale, (xy * xz - xx * yz) * scale, (xx * yy - xy * xy) * scale};
  }

  WINNOW_DEVICE Triple<T> operator*(const Triple<T>& v) const {
    return {fma(xx, v[0], fma(xy, v[1], xz * v[2])), fma(xy, v[0], fma(yy, v[1], yz * v[2])),
            fma(xz, v[0], fma(yz, v[1], zz * v[2]))};
  }
};

/// A weighted least-squares fit of value = a·p₀ + b·p₁ + c·p₂. Give it values that are already small, such as
/// residuals from a first guess: χ² comes from a difference of sums.
template <class T>
class LinearFit3 {
 public:
  /// Gaussian priors around 0, as inverse variances. 0 leaves an unknown free.
  WINNOW_DEVICE explicit LinearFit3(const Triple<T>& prior) : matrix_{prior[0], T{}, prior[1], T{}, T{}, prior[2]} {}

  WINNOW_DEVICE void add(T a, T b, T c, T value, T weight) {
    const Triple<T> weighted{weight * a, weight * b, weight * c};
    matrix_ = {fma(weighted[0], a, matrix_.xx), fma(weighted[0], b, matrix_.xy), fma(weighted[1], b, matrix_.yy),
               fma(weighted[0], c, matrix_.xz), fma(weighted[1], c, matrix_.yz), fma(weighted[2], c, matrix_.zz)};
    right_ = {fma(weighted[0], value, right_[0]), fma(weighted[1], value, right_[1]),
              fma(weighted[2], value, right_[2])};
    squares_ = fma(weight * value, value, squares_);
  }

  struct Result {
    Triple<T> unknowns;
    T chi2;
  };

  WINNOW_DEVICE Result solve() const {
    const Triple<T> p = matrix_.inverse() * right_;
    return {p, squares_ - fma(p[0], right_[0], fma(p[1], right_[1], p[2] * right_[2]))};
  }

 private:
  Symmetric3<T> matrix_;
  Triple<T> right_{};
  T squares_{};
};

}  // namespace winnow
