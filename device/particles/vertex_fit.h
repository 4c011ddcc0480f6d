// The common point of some lines, by least squares.
#pragma once

#include "device/particles/trajectory.h"

namespace winnow {

/// The vertex lies on the weighted mean of the lines. Their differences from it then fix z alone, and the two are
/// uncorrelated. So no 3 × 3 matrix is inverted, which single precision could not do for lines so nearly parallel.
struct VertexFit {
  Vector2 mean;  // at the z where the fit started
  Vector2 mean_slope;
  Matrix2 var_mean;
  Floats dz;
  Floats var_z;
  Floats chi2;

  WINNOW_DEVICE Vertex vertex(Floats start_z) const {
    const Vector2 place = mean + dz * mean_slope;
    const Vector2 with_z = var_z * mean_slope;
    const Matrix2 across = var_mean + outer(mean_slope, with_z);
    return {{place.x, place.y, start_z + dz}, {across.xx, across.xy, across.yy, with_z.x, with_z.y, var_z}};
  }
};

/// `line_of(i)` gives each of `count` lines, all at one z, whose errors there are used. Of two lines, the order changes
/// no bit.
template <class LineOf>
WINNOW_DEVICE VertexFit fit_vertex(int count, LineOf line_of) {
  // Parallel lines have a vertex too, with an error of a kilometre.
  constexpr float min_z_weight = 1e-12F;
  Matrix2 weight;
  Vector2 position;
  Vector2 slope;
  for (int index = 0; index < count; ++index) {
    const Trajectory line = line_of(index);
    const Matrix2 own = line.var_position.inverse();
    weight = weight + own;
    position = position + own * line.position;
    slope = slope + own * line.slope;
  }
  VertexFit fit;
  fit.var_mean = weight.inverse();
  fit.mean = fit.var_mean * position;
  fit.mean_slope = fit.var_mean * slope;

  Floats gaps = 0.F;
  Floats mixed = 0.F;
  Floats slopes = 0.F;
  for (int index = 0; index < count; ++index) {
    const Trajectory line = line_of(index);
    const Matrix2 own = line.var_position.inverse();
    const Vector2 gap = line.position - fit.mean;
    const Vector2 gap_slope = line.slope - fit.mean_slope;
    gaps += dot(gap, own * gap);
    mixed += dot(gap, own * gap_slope);
    slopes += dot(gap_slope, own * gap_slope);
  }
  fit.var_z = 1.F / (slopes + min_z_weight);
  fit.dz = -mixed * fit.var_z;
  fit.chi2 = abs(fma(mixed, fit.dz, gaps));
  return fit;
}

}  // namespace winnow
