// Fits a decay's vertex to its legs: the tracks, and the composites that fly. A resonance gives its own legs instead.
#pragma once

#include "device/particles/vertex_fit.h"
#include "device/selections/combiner.h"

namespace winnow {

/// The legs of all decays lie in one table, first the first leg of each.
struct Legs {
  int count;
  /// So many first legs have a line. The others are photons, which add only their momentum.
  int with_line;
  /// Whether one is a downstream track.
  bool are_in_field;
};

WINNOW_DEVICE inline Lanes rows_of_leg(int leg, const Particles& decays, Lanes decay) {
  return {decay.first + leg * decays.size(), decay.end + leg * decays.size()};
}

/// Copies one leg of some decays from the rows of its list.
WINNOW_ONE_COPY WINNOW_DEVICE inline void place_leg(const Particles& list, Ints rows, Particles& legs, Lanes place) {
  combiner::copy_columns(list.state, rows, Particles::state_columns, legs.state, place);
  combiner::copy_columns(list.line_error, rows, Particles::line_columns, legs.line_error, place);
}

class DecayFitter {
 public:
  WINNOW_DEVICE DecayFitter(const Particles& legs, Legs shape, const PathModel& ut, Particles& decays, Lanes rows)
      : legs_(legs), shape_(shape), ut_(ut), decays_(decays), rows_(rows) {}

  /// Each round takes the legs' errors, and the field, at the z that the one before has found.
  WINNOW_DEVICE void fit(const PrimaryVertices& primaries) const {
    const int rounds = shape_.are_in_field ? 5 : 2;
    Floats z = rows_.load(legs_.state[Particles::z]);
    VertexFit fitted{.dz = 0.F};
    WINNOW_NO_UNROLL
    for (int round = 0; round < rounds; ++round) {
      z = shape_.are_in_field ? clamp(z + fitted.dz, -ut_.z_reference, ut_.z_reference) : z + fitted.dz;
      fitted = fit_vertex(shape_.with_line, [&](int leg) { return line_of(leg, z); });
    }
    const Refit refit = refit_legs(fitted, z);
    const Vector3& momentum = refit.total.momentum;
    const Vertex vertex = fitted.vertex(z);

    // The mother's line at the vertex's z, as it moves with the fit's mean and with its z.
    const Vector2 slope = 1.F / momentum.z * Vector2{momentum.x, momentum.y};
    const Vector2 position_per_z = fitted.mean_slope - slope;
    const Matrix2 with_mean = refit.slope_per_mean * fitted.var_mean;
    store_body(decays_, rows_, refit.total);
    store_measurement(decays_, rows_,
                      {.line = {{vertex.position.x, vertex.position.y},
                                slope,
                                vertex.position.z,
                                fitted.var_mean + fitted.var_z * outer(position_per_z, position_per_z),
                                with_mean + fitted.var_z * outer(refit.slope_per_z, position_per_z),
                                refit.var_slope + with_mean * refit.slope_per_mean.transposed() +
                                    fitted.var_z * outer(refit.slope_per_z, refit.slope_per_z)},
                       .relative_p_variance = refit.relative_p_variance,
                       .vertex_covariance = vertex.covariance,
                       .chi2 = fitted.chi2,
                       .primary_vertex = best_pointed_to(primaries, {vertex.position, momentum})});
  }

 private:
  /// The sum of the legs once they go through the vertex, and what the errors of its slope are made of.
  struct Refit {
    quantity::Body total;
    Matrix2 slope_per_mean;
    Vector2 slope_per_z;
    Matrix2 var_slope;  // if the vertex were known
    Floats relative_p_variance = 0.F;
  };

  WINNOW_DEVICE Trajectory line_of(int leg, Floats z) const {
    const Lanes rows = rows_of_leg(leg, decays_, rows_);
    Trajectory line = trajectory_of(legs_, rows);
    if (shape_.are_in_field) line = line.tangent(z, rows.load(legs_.line_error[Particles::field_offset]), ut_);
    return line.at(z);
  }

  WINNOW_DEVICE Refit refit_legs(const VertexFit& fitted, Floats z) const {
    const Vector3 rough = body_of(decays_, rows_).momentum;
    Refit refit;
    WINNOW_NO_UNROLL
    for (int leg = 0; leg < shape_.count; ++leg) {
      const Lanes rows = rows_of_leg(leg, decays_, rows_);
      quantity::Body body = body_of(legs_, rows);
      const Floats share = body.momentum.z / rough.z;
      if (leg < shape_.with_line) {
        Trajectory line = line_of(leg, z);
        const Matrix2 gain = line.cov_slope_position * line.var_position.inverse();
        const Vector2 gap_slope = line.slope - fitted.mean_slope;
        line.slope = line.slope + gain * (fitted.mean - line.position - fitted.dz * gap_slope);
        body.momentum = length(body.momentum) / length(line.direction()) * line.direction();
        refit.slope_per_mean = refit.slope_per_mean + share * gain;
        refit.slope_per_z = refit.slope_per_z - share * (gain * gap_slope);
        refit.var_slope =
            refit.var_slope + square(share) * (line.var_slope - gain * line.cov_slope_position.transposed());
      }
      const Floats variance = square(share) * rows.load(legs_.line_error[Particles::relative_p]);
      const Vector2 aside =
          1.F / body.momentum.z * Vector2{body.momentum.x, body.momentum.y} - 1.F / rough.z * Vector2{rough.x, rough.y};
      refit.var_slope = refit.var_slope + variance * outer(aside, aside);
      refit.relative_p_variance += variance;
      refit.total = leg == 0 ? body : refit.total + body;
    }
    return refit;
  }

  const Particles& legs_;
  Legs shape_;
  const PathModel& ut_;
  Particles& decays_;
  Lanes rows_;
};

/// With fewer than two lines there is no vertex, and the decays keep the sums of their daughters.
WINNOW_ONE_COPY WINNOW_DEVICE inline void fit_decays(const Team& team, const Particles& legs, Legs shape,
                                                     const PathModel& ut, const PrimaryVertices& primaries,
                                                     Particles& decays) {
  team.for_each_lanes(decays.size(), [&](Lanes rows) {
    if (shape.with_line < 2) return store_measurement(decays, rows, {});
    DecayFitter(legs, shape, ut, decays, rows).fit(primaries);
  });
}

}  // namespace winnow
