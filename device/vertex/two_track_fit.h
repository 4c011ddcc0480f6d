// The common point of two tracks. Every expression is even or odd in the two, so their order changes no bit.
#pragma once

#include "device/vertex/straight_track.h"

namespace winnow {

struct ClosestApproach {
  Floats z;  // halfway between the tracks
  Floats distance;
};

/// The closest approach of two tracks, which must not be parallel.
WINNOW_DEVICE inline ClosestApproach closest_approach(const StraightTrack& a, const StraightTrack& b) {
  const Vector3 normal = cross(a.direction(), b.direction());
  const Vector3 gap = b.point() - a.point();
  const Floats inverse = 1.F / length_squared(normal);
  const Floats both_moves = dot(cross(gap, a.direction() + b.direction()), normal) * inverse;
  return {0.5F * (a.z + b.z + both_moves), abs(dot(gap, normal)) * sqrt(inverse)};
}

/// Two tracks at one z, in one projection, as their weighted mean and their difference. These are uncorrelated.
struct PairProjection {
  Floats mean;
  Floats mean_slope;
  Floats var_mean;
  Floats gap;
  Floats gap_slope;
  Floats gap_weight;
};

WINNOW_DEVICE inline PairProjection pair_projection(const TrackProjection& a, const TrackProjection& b) {
  const Floats weight = 1.F / (a.var_position + b.var_position);
  return {.mean = (a.position * b.var_position + b.position * a.var_position) * weight,
          .mean_slope = (a.slope * b.var_position + b.slope * a.var_position) * weight,
          .var_mean = a.var_position * b.var_position * weight,
          .gap = a.position - b.position,
          .gap_slope = a.slope - b.slope,
          .gap_weight = weight};
}

struct TwoTrackFit {
  Vector3 position;
  Floats var_x;
  Floats cov_xy;
  Floats var_y;
  Floats cov_xz;
  Floats cov_yz;
  Floats var_z;
  Floats chi2;
};

/// Least squares, with the errors that the tracks have at `start_z`. The two gaps fix z, and then the means give x and
/// y, so there is no matrix to invert.
WINNOW_DEVICE inline TwoTrackFit fit_two_tracks(const StraightTrack& a, const StraightTrack& b, Floats start_z) {
  const StraightTrack first = a.at(start_z);
  const StraightTrack second = b.at(start_z);
  const PairProjection x = pair_projection(first.x, second.x);
  const PairProjection y = pair_projection(first.y, second.y);

  const Floats var_z = 1.F / (square(x.gap_slope) * x.gap_weight + square(y.gap_slope) * y.gap_weight);
  const Floats dz = -(x.gap * x.gap_slope * x.gap_weight + y.gap * y.gap_slope * y.gap_weight) * var_z;
  const Floats cov_xz = x.mean_slope * var_z;
  const Floats cov_yz = y.mean_slope * var_z;
  return {.position = {fma(x.mean_slope, dz, x.mean), fma(y.mean_slope, dz, y.mean), start_z + dz},
          .var_x = fma(x.mean_slope, cov_xz, x.var_mean),
          .cov_xy = x.mean_slope * cov_yz,
          .var_y = fma(y.mean_slope, cov_yz, y.var_mean),
          .cov_xz = cov_xz,
          .cov_yz = cov_yz,
          .var_z = var_z,
          .chi2 = square(x.gap * y.gap_slope - y.gap * x.gap_slope) * x.gap_weight * y.gap_weight * var_z};
}

}  // namespace winnow
