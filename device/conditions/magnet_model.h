// What the magnet and the material do to a track after the Velo, as polynomials and widths. `winnow tune` fits them.
//
// A track's *bend* is 1/p in 1/GeV, positive if it turns towards +x. Its *offset* is how far in x it has come from
// the straight line on which it left the Velo. Neither depends on the polarity, so one model serves both.
#pragma once

#include <array>

#include "device/backend/scalar_math.h"

namespace winnow {

/// The products of up to two of tx², ty², tx·bend and bend². They are the ones that stay the same in a mirror in x or
/// in y, as the field does. `T` is a scalar or lanes.
template <class T>
struct EvenTerms {
  static constexpr int count = 14;

  WINNOW_HOST_DEVICE EvenTerms(T tx, T ty, T bend) {
    const T xx = tx * tx;
    const T yy = ty * ty;
    const T xb = tx * bend;
    const T bb = bend * bend;
    term = {T{1.F}, xx, yy, xb, bb, xx * xx, xx * yy, xx * xb, xx * bb, yy * yy, yy * xb, yy * bb, xb * bb, bb * bb};
  }

  WINNOW_HOST_DEVICE T sum(const std::array<float, count>& coefficients) const {
    // Two chains, so that the processor can overlap them.
    T even = coefficients[0];
    T odd = term[1] * coefficients[1];
    WINNOW_UNROLL
    for (int i = 2; i < count; i += 2) {
      even = fma(term[i], T{coefficients[i]}, even);
      odd = fma(term[i + 1], T{coefficients[i + 1]}, odd);
    }
    return even + odd;
  }

  std::array<T, count> term;
};

using EvenPolynomial = std::array<float, EvenTerms<float>::count>;

/// A standard deviation of √(constant² + (scattering·bend)²).
struct Width {
  float constant;
  float scattering;

  template <class T>
  WINNOW_HOST_DEVICE T variance(T bend) const {
    return fma(bend * bend, T{scattering * scattering}, T{constant * constant});
  }
};

/// The path through one tracker. With t = z − z_reference, the offset there is
/// offset·(1 + slope·t + curvature·t² + cubic·t³), and y has left the Velo line by ty·(y_shift + y_slope·t).
/// The polynomials are aligned for `load_aligned`.
struct PathModel {
  float z_reference;
  /// Of the bend.
  alignas(16) EvenPolynomial offset_per_bend;

  /// The other polynomials are of offset / typical_offset, which is close to the bend.
  float typical_offset;
  alignas(16) EvenPolynomial bend_per_offset;
  alignas(16) EvenPolynomial slope;
  alignas(16) EvenPolynomial curvature;
  alignas(16) EvenPolynomial cubic;
  alignas(16) EvenPolynomial y_shift;
  alignas(16) EvenPolynomial y_slope;

  /// Of the offset for a known bend, and of dx/dz for a known offset.
  Width offset_width;
  Width slope_width;
  /// A track that is steeper than predicted has bent more, by this much. The width is that of the bend after this.
  float bend_per_slope;
  Width bend_width;
  /// Of a layer's x about the path through the first and last layers.
  Width hit_width;
  /// Of y. A track that is higher than predicted is also steeper, by this much for each mm and to this accuracy.
  Width y_width;
  float y_slope_per_y;
  Width y_slope_width;
};

struct MagnetModel {
  PathModel ut;
  PathModel scifi;

  /// Scattering before the UT shows in two residuals: that of the offset in the UT, and that of dx/dz in the SciFi.
  /// The first predicts the second to this accuracy.
  float slope_per_ut_residual;
  Width slope_width_given_ut;
  /// The other way round, and the same for y.
  float ut_residual_per_slope;
  Width ut_width_given_slope;
  float ut_y_per_scifi_y;
  Width ut_y_width_given_scifi;

  /// The mean loss before the magnet, in MeV.
  float energy_loss;
};

}  // namespace winnow
