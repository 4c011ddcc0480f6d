// A Kalman filter of a few parameters. `T` is float or Floats.
#pragma once

#include <array>

#include "device/backend/lanes.h"

namespace winnow {

template <class T, int Size>
class Kalman {
 public:
  using Vector = std::array<T, Size>;

  /// What the filter expects of a measurement, and how that is correlated with each parameter.
  struct Prediction {
    T value;
    T variance;
    Vector covariance;
  };

  /// The parameters start uncorrelated.
  WINNOW_DEVICE Kalman(const Vector& values, const Vector& variances) : state(values) {
    WINNOW_UNROLL
    for (int i = 0; i < Size; ++i) covariance(i, i) = variances[i];
  }

  WINNOW_DEVICE T& covariance(int i, int j) { return packed_[place(i, j)]; }
  WINNOW_DEVICE const T& covariance(int i, int j) const { return packed_[place(i, j)]; }

  /// Predicts a measurement of the weighted sum of the parameters, whose own error has this `variance`.
  WINNOW_DEVICE Prediction predict(const Vector& weights, T variance) const {
    Prediction expected{T{0.F}, variance, {}};
    WINNOW_UNROLL
    for (int i = 0; i < Size; ++i) {
      expected.covariance[i] = covariance(i, 0) * weights[0];
      WINNOW_UNROLL
      for (int j = 1; j < Size; ++j) expected.covariance[i] = fma(covariance(i, j), weights[j], expected.covariance[i]);
      expected.value = fma(state[i], weights[i], expected.value);
      expected.variance = fma(expected.covariance[i], weights[i], expected.variance);
    }
    return expected;
  }

  /// Updates the filter with a measurement that lies `residual` above the prediction, in the lanes where it `exists`.
  template <class Exists>
  WINNOW_DEVICE void absorb(const Prediction& expected, T residual, Exists exists) {
    const T weight = select(exists, 1.F / expected.variance, T{0.F});
    chi2 = fma(residual * weight, residual, chi2);
    WINNOW_UNROLL
    for (int i = 0; i < Size; ++i) {
      const T gain = expected.covariance[i] * weight;
      state[i] = fma(gain, residual, state[i]);
      WINNOW_UNROLL
      for (int j = 0; j <= i; ++j) covariance(i, j) = fma(-gain, expected.covariance[j], covariance(i, j));
    }
  }

  /// Measures parameter `i` plus `share` times parameter `j`. It stays exact even if `i` was all but unknown.
  template <class Exists>
  WINNOW_DEVICE void measure(int i, int j, float share, T value, T variance, Exists exists) {
    Prediction expected{fma(state[j], T{share}, state[i]), variance, {}};
    WINNOW_UNROLL
    for (int k = 0; k < Size; ++k) expected.covariance[k] = fma(covariance(j, k), T{share}, covariance(i, k));
    expected.variance += fma(expected.covariance[j], T{share}, expected.covariance[i]);
    absorb(expected, select(exists, value - expected.value, T{0.F}), exists);

    // Row i has come from a difference of large numbers. The measured sum's covariances need none.
    const T left = variance / expected.variance;
    const auto mend = [&](int k) {
      covariance(i, k) =
          select(exists, fma(covariance(j, k), T{-share}, expected.covariance[k] * left), covariance(i, k));
    };
    WINNOW_UNROLL
    for (int k = 0; k < Size; ++k) {
      if (k != i) mend(k);
    }
    mend(i);
  }

  /// Adds `factor` times parameter `j` to parameter `i`.
  WINNOW_DEVICE void shear(int i, int j, T factor) {
    const T before = covariance(i, j);
    state[i] = fma(state[j], factor, state[i]);
    WINNOW_UNROLL
    for (int k = 0; k < Size; ++k) {
      if (k != i) covariance(i, k) = fma(covariance(j, k), factor, covariance(i, k));
    }
    covariance(i, i) = fma(before + covariance(i, j), factor, covariance(i, i));
  }

  WINNOW_DEVICE void scale(int i, T factor) {
    state[i] *= factor;
    WINNOW_UNROLL
    for (int k = 0; k < Size; ++k) covariance(i, k) *= factor;
    covariance(i, i) *= factor;
  }

  /// Keeps this filter in the lanes of `keep`, and takes `other` in the rest.
  WINNOW_DEVICE void keep_where(Mask keep, const Kalman& other) {
    WINNOW_UNROLL
    for (int i = 0; i < Size; ++i) state[i] = select(keep, state[i], other.state[i]);
    WINNOW_UNROLL
    for (std::size_t i = 0; i < packed_.size(); ++i) packed_[i] = select(keep, packed_[i], other.packed_[i]);
    chi2 = select(keep, chi2, other.chi2);
  }

  Vector state;
  T chi2{0.F};

 private:
  WINNOW_DEVICE static constexpr int place(int i, int j) { return i > j ? i * (i + 1) / 2 + j : j * (j + 1) / 2 + i; }

  std::array<T, Size*(Size + 1) / 2> packed_{};
};

}  // namespace winnow
