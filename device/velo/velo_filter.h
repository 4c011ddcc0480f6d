// The Kalman filter of Velo tracks, one track in each lane. x and y are independent and have the same errors, so they
// share one covariance.
#pragma once

#include "device/conditions/velo_geometry.h"
#include "device/event_model/tracks.h"
#include "device/primitives/math.h"
#include "device/tracking/beam_approach.h"
#include "device/tracking/velo_points.h"

namespace winnow {

struct VeloFilterState {
  Floats x;
  Floats y;
  Floats z;
  Floats tx;
  Floats ty;
  Floats var_position;
  Floats cov_position_slope;
  Floats var_slope;
  Floats chi2;

  WINNOW_DEVICE void move(Floats dz) {
    x = fma(tx, dz, x);
    y = fma(ty, dz, y);
    z += dz;
    const Floats moved_cov = fma(var_slope, dz, cov_position_slope);
    var_position = fma(cov_position_slope + moved_cov, dz, var_position);
    cov_position_slope = moved_cov;
  }
};

class VeloFilter {
 public:
  /// The error of a hit in mm, and the scattering angles at 1 GeV.
  struct Errors {
    float hit;
    float plane_scattering;
    float foil_scattering;
  };

  WINNOW_DEVICE VeloFilter(const VeloHits& hits, const VeloTracks& tracks, Ints track, Errors errors)
      : hits_(hits),
        tracks_(tracks),
        track_(track),
        hit_count_(gather(tracks.hit_count, track)),
        beamline_(beam_of(tracks)),
        errors_(errors),
        first_(point(0)),
        last_(point(hit_count_ - 1)) {}

  /// Whether the track leaves the beam towards the magnet.
  WINNOW_DEVICE Mask is_forward() const { return radius2(last_) > radius2(first_); }

  /// sin²θ, from the first and last hits: 1/p² for a pT of 1.
  WINNOW_DEVICE Floats sine2() const {
    const Floats transverse2 = square(last_.x - first_.x) + square(last_.y - first_.y);
    return transverse2 / (transverse2 + square(last_.z - first_.z));
  }

  WINNOW_DEVICE Ints degrees_of_freedom() const { return 2 * hit_count_ - 4; }

  WINNOW_DEVICE Floats first_z() const { return first_.z; }

  /// The state at the hit of highest z. `inverse_p2` is in 1/GeV². A hit with more than `kink_chi2` is taken to lie
  /// behind a hard scatter, and the hits before count for less.
  WINNOW_DEVICE VeloFilterState at_exit(Floats inverse_p2, float kink_chi2) const {
    return filter(true, inverse_p2, kink_chi2);
  }

  /// The state at the closest approach to the beam.
  WINNOW_DEVICE VeloFilterState at_beam(Floats inverse_p2) const {
    VeloFilterState state = filter(!is_forward(), inverse_p2, infinity);
    state.var_slope = fma(square(errors_.foil_scattering), inverse_p2, state.var_slope);
    state.move(step_to_beam(beamline_, state.x, state.y, state.z, state.tx, state.ty));
    return state;
  }

 private:
  WINNOW_DEVICE VeloPoints point(Ints index) const {
    return points_of(hits_, gather(tracks_.hit.all(), index * tracks_.hit.stride() + track_));
  }

  WINNOW_DEVICE Floats radius2(const VeloPoints& hit) const {
    return square(hit.x - beamline_.x) + square(hit.y - beamline_.y);
  }

  /// Runs over all hits, in rising z or in falling z, and ends with the scattering in the last one's plane.
  WINNOW_DEVICE VeloFilterState filter(Mask rising, Floats inverse_p2, float kink_chi2) const {
    // This error is wide enough to say nothing, and narrow enough for single precision.
    constexpr float starting_slope_error = 10 * mrad;
    const float hit_variance = square(errors_.hit);
    const Floats kink_variance = square(errors_.plane_scattering) * inverse_p2;
    VeloFilterState state{.x = select(rising, first_.x, last_.x),
                          .y = select(rising, first_.y, last_.y),
                          .z = select(rising, first_.z, last_.z),
                          .tx = (last_.x - first_.x) / (last_.z - first_.z),
                          .ty = (last_.y - first_.y) / (last_.z - first_.z),
                          .var_position = hit_variance,
                          .cov_position_slope = 0.F,
                          .var_slope = square(starting_slope_error),
                          .chi2 = 0.F};

    for (int step = 1, steps = highest(hit_count_); step < steps; ++step) {
      // A lane that has run out of hits stays at its last one, and gives it no weight.
      const Mask has_hit = step < hit_count_;
      const Ints taken = min(Ints{step}, hit_count_ - 1);
      const VeloPoints hit = point(select(rising, taken, hit_count_ - 1 - taken));
      const Floats dz = select(has_hit, hit.z - state.z, Floats{0.F});
      if (kink_chi2 < infinity) {
        const Floats miss2 = square(hit.x - fma(state.tx, dz, state.x)) + square(hit.y - fma(state.ty, dz, state.y));
        const Floats expected = fma(fma(state.var_slope, dz, 2.F * state.cov_position_slope), dz, state.var_position);
        const Floats excess = fma(miss2, 1 / kink_chi2, -(expected + hit_variance));
        state.var_slope += select(has_hit && excess > 0.F, excess / (dz * dz), Floats{0.F});
      }
      state.move(dz);

      const Floats weight = select(has_hit, 1.F / (state.var_position + hit_variance), Floats{0.F});
      const Floats position_gain = state.var_position * weight;
      const Floats slope_gain = state.cov_position_slope * weight;
      const Floats dx = hit.x - state.x;
      const Floats dy = hit.y - state.y;
      state.x = fma(position_gain, dx, state.x);
      state.y = fma(position_gain, dy, state.y);
      state.tx = fma(slope_gain, dx, state.tx);
      state.ty = fma(slope_gain, dy, state.ty);
      state.chi2 = fma(fma(dx, dx, dy * dy), weight, state.chi2);
      state.var_slope += select(has_hit, kink_variance - slope_gain * state.cov_position_slope, Floats{0.F});
      state.var_position = select(has_hit, position_gain * hit_variance, state.var_position);
      state.cov_position_slope = select(has_hit, slope_gain * hit_variance, state.cov_position_slope);
    }
    return state;
  }

  const VeloHits& hits_;
  const VeloTracks& tracks_;
  Ints track_;
  Ints hit_count_;
  Beamline beamline_;
  Errors errors_;
  VeloPoints first_;
  VeloPoints last_;
};

}  // namespace winnow
