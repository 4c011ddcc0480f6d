// What the magnet and the material do to a track after the Velo, as polynomials and resolutions. `winnow tune` fits
// them.
//
// `signed_inverse_p` is 1/p in 1/GeV, positive if the track curves towards +x. The members that are keys of parameter
// files call it "bend", and their resolutions "width". A track's *offset* is how far in x it has come from the straight
// line on which it left the Velo. Neither depends on the polarity, so one model serves both.
#pragma once

#include <array>

#include "device/backend/scalar_math.h"

namespace winnow {

/// The products of up to two of tx², ty², tx·b and b², with b the signed 1/p. They are the ones that stay the same in a
/// mirror in x or in y, as the field does. `T` is a scalar or lanes.
template <class T>
struct EvenTerms {
  static constexpr int count = 14;

  WINNOW_HOST_DEVICE EvenTerms(T tx, T ty, T signed_inverse_p) {
    const T xx = tx * tx;
    const T yy = ty * ty;
    const T xb = tx * signed_inverse_p;
    const T bb = signed_inverse_p * signed_inverse_p;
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

/// A standard deviation of √(constant² + (scattering / p)²), with p in GeV.
struct Resolution {
  float constant;
  float scattering;

  template <class T>
  WINNOW_HOST_DEVICE T variance(T signed_inverse_p) const {
    return fma(signed_inverse_p * signed_inverse_p, T{scattering * scattering}, T{constant * constant});
  }
};

/// The path through one tracker. With t = z − z_reference, the offset there is
/// offset·(1 + slope·t + curvature·t² + cubic·t³), and y has left the Velo line by ty·(y_shift + y_slope·t).
/// The polynomials are aligned for `load_aligned`.
struct PathModel {
  float z_reference;
  /// The offset over the signed 1/p, as a polynomial whose terms take the signed 1/p.
  alignas(16) EvenPolynomial offset_per_bend;

  /// In the other polynomials, offset / typical_offset stands in for the signed 1/p, to which it is close.
  float typical_offset;
  alignas(16) EvenPolynomial bend_per_offset;
  alignas(16) EvenPolynomial slope;
  alignas(16) EvenPolynomial curvature;
  alignas(16) EvenPolynomial cubic;
  alignas(16) EvenPolynomial y_shift;
  alignas(16) EvenPolynomial y_slope;

  /// The resolution of the offset for a known momentum, and that of dx/dz for a known offset.
  Resolution offset_width;
  Resolution slope_width;
  /// The correction to the signed 1/p for each unit of dx/dz above the prediction, and the resolution of 1/p after it.
  float bend_per_slope;
  Resolution bend_width;
  /// The resolution of a layer's x about the path through the first and last layers.
  Resolution hit_width;
  /// The resolution of y. A track that is higher than predicted is also steeper: by `y_slope_per_y` for each mm, with
  /// the resolution `y_slope_width`.
  Resolution y_width;
  float y_slope_per_y;
  Resolution y_slope_width;
};

struct MagnetModel {
  PathModel ut;
  PathModel scifi;

  /// Scattering before the UT shows in two residuals: that of the offset in the UT, and that of dx/dz in the SciFi.
  /// These are the factor that predicts the second from the first, and the resolution that is left.
  float slope_per_ut_residual;
  Resolution slope_width_given_ut;
  /// The factors that predict the UT's residuals in x and y from the SciFi's in dx/dz and y, and the resolutions that
  /// are left.
  float ut_residual_per_slope;
  Resolution ut_width_given_slope;
  float ut_y_per_scifi_y;
  Resolution ut_y_width_given_scifi;

  /// The mean energy loss before the magnet, in MeV.
  float energy_loss;
};

}  // namespace winnow
