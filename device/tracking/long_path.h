// The path that the magnet model gives a long track, one track in each lane.
#pragma once

#include "device/tracking/scifi_path.h"
#include "device/tracking/velo_points.h"

namespace winnow {

WINNOW_DEVICE inline ExitLine exit_line_through(const VeloPoints& first, const VeloPoints& last) {
  const Floats tx = (last.x - first.x) / (last.z - first.z);
  const Floats ty = (last.y - first.y) / (last.z - first.z);
  return {last.x - tx * last.z, last.y - ty * last.z, tx, ty};
}

/// The path from a line in the Velo that reaches `x` at `z`, in the SciFi.
WINNOW_DEVICE inline ScifiPath scifi_path_to(const PathModel& model, const ExitLine& line, Floats x, Floats z) {
  const Floats t = z - model.z_reference;
  const Floats growth = fma(t, model.slope[0], 1.F);
  const Floats offset = (x - fma(line.tx, z, line.x0)) / growth;
  return {model, line, offset + (x - ScifiPath(model, line, offset).x_at(t)) / growth};
}

/// In the UT, x is a parabola and y is still the Velo's line.
struct UtModelPath {
  WINNOW_DEVICE UtModelPath(const PathModel& model, const ExitLine& velo_line, Floats signed_inverse_p)
      : line(velo_line), z_reference(model.z_reference) {
    const EvenTerms<Floats> terms(line.tx, line.ty, signed_inverse_p);
    offset = signed_inverse_p * terms.sum(model.offset_per_bend);
    slope = terms.sum(model.slope);
    curvature = terms.sum(model.curvature);
  }

  WINNOW_DEVICE Floats x_at(Floats z) const {
    const Floats t = z - z_reference;
    return fma(offset, fma(fma(curvature, t, slope), t, 1.F), fma(line.tx, z, line.x0));
  }
  WINNOW_DEVICE Floats y_at(Floats z) const { return fma(line.ty, z, line.y0); }
  /// The x0 of a strip that the path crosses at `z`.
  WINNOW_DEVICE Floats x0_at(Floats z, float dxdy) const { return x_at(z) - dxdy * y_at(z); }

  ExitLine line;
  float z_reference;
  Floats offset;
  Floats slope;
  Floats curvature;
};

/// (1 + slope²)^1.5, which is how much faster a slope changes than the sine of its angle.
template <class T>
WINNOW_DEVICE T secant3(T slope2) {
  return (1.F + slope2) * sqrt(1.F + slope2);
}

/// The error in position that the magnet model's polynomials leave.
WINNOW_DEVICE constexpr Resolution model_x{0.2F * mm, 3 * mm};
WINNOW_DEVICE constexpr Resolution model_y{0.1F * mm, 5 * mm};

/// A track from the beam meets the Velo's foil at about this distance.
inline constexpr float foil_radius = 4 * mm;

}  // namespace winnow
