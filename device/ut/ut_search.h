// Finds one track's hits in the UT. Each hit of an x layer within reach says how far the track is shifted from its
// expected path, and then predicts the other three layers to about a millimetre.
#pragma once

#include "device/event_model/conditions.h"
#include "device/primitives/bins.h"
#include "device/primitives/kalman.h"

namespace winnow {

/// With t the distance from the UT model's reference plane, x is a parabola in t and y a line.
struct UtPath {
  float x;
  float tx;
  float curvature;
  float y;
  float ty;
  /// A shift of 1 in x at that plane is 1 + shift_slope·t + shift_curvature·t² elsewhere.
  float shift_slope;
  float shift_curvature;
};

/// What is expected of a track once its shift is known.
struct UtErrors {
  float hit_variance;
  float slope_variance;
  float y_variance;
  /// Counts against it, like a χ², when candidates are compared.
  float penalty;
};

struct UtCandidate {
  std::array<int, ut_layers> hit{none, none, none, none};
  int hit_count = 0;
  float shift = 0;
  float slope = 0;
  float y_shift = 0;
  float chi2 = 0;
  float score = infinity;
};

struct UtSearch {
  const UtHits& hits;
  const Conditions& conditions;
  float window_sigmas;
  int min_hits;
  float missing_hit_chi2;

  /// `errors_at(shift)` gives `UtErrors`. No track starts from a hit unless it `is_free(hit)`.
  template <class ErrorsAt, class IsFree>
  WINNOW_DEVICE UtCandidate best(const UtPath& path, float max_shift, float y_variance, ErrorsAt&& errors_at,
                                 IsFree&& is_free) const {
    UtCandidate winner;
    const auto try_layer = [&](int layer, int most_hits) {
      const float shape = shape_in(path, layer);
      for_hits_near(path, layer, 0.F, max_shift * shape, y_reach(y_variance), [&](int start, float apart) {
        if (!is_free(start)) return;
        const UtCandidate candidate = follow(path, layer, start, apart / shape, errors_at(apart / shape), most_hits);
        if (candidate.score < winner.score) winner = candidate;
      });
    };
    try_layer(last_layer, ut_layers);
    if (winner.hit_count < ut_layers) try_layer(0, ut_layers - 1);
    return winner;
  }

 private:
  static constexpr int last_layer = ut_layers - 1;
  /// The sensors of a layer lie within this distance of its mean z.
  static constexpr float stagger = 8 * mm;

  /// Takes the nearest hit in each other layer, while it fits the shift, an extra slope, and a shift in y. The other x
  /// layer comes first, unless the track is known to have no hit there, and then it has `most_hits` of 3.
  WINNOW_DEVICE UtCandidate follow(const UtPath& path, int start_layer, int start, float shift, const UtErrors& errors,
                                   int most_hits) const {
    UtCandidate candidate{.hit_count = 1};
    candidate.hit[start_layer] = start;
    Kalman<float, 3> fit({0.F, 0.F, 0.F}, {errors.hit_variance, errors.slope_variance, errors.y_variance});
    const float start_z = conditions.ut.layer[start_layer].z;
    const float start_shape = shape_in(path, start_layer);
    for (int left = most_hits - 1; left > 0; --left) {
      const int layer = left == last_layer ? 0 : left;
      const auto [z, dxdy] = conditions.ut.layer[layer];
      const float shape = shape_in(path, layer);
      const auto expected = fit.predict({shape / start_shape, z - start_z, -dxdy}, errors.hit_variance);
      float residual = infinity;
      for_hits_near(path, layer, fma(shift, shape, expected.value), window_sigmas * sqrt(expected.variance),
                    y_reach(errors.y_variance), [&](int hit, float apart) {
                      if (abs(apart) >= abs(residual)) return;
                      residual = apart;
                      candidate.hit[layer] = hit;
                    });
      if (candidate.hit[layer] != none) {
        fit.absorb(expected, residual, true);
        ++candidate.hit_count;
      } else if (candidate.hit_count + left - 1 < min_hits) {
        return {};
      }
    }

    const float start_t = start_z - conditions.magnet.ut.z_reference;
    candidate.shift = shift + fit.state[0] / start_shape - fit.state[1] * start_t;
    candidate.slope = fit.state[1] * fma(path.shift_slope, start_t, 1.F);
    candidate.y_shift = fit.state[2];
    candidate.chi2 = fit.chi2;
    candidate.score = fit.chi2 + missing_hit_chi2 * to_float(ut_layers - candidate.hit_count) + errors.penalty;
    return candidate;
  }

  /// Calls `visit(hit, apart)` for each hit that lies within `reach` of `offset` from the path, and at its height.
  template <class Visit>
  WINNOW_DEVICE void for_hits_near(const UtPath& path, int layer, float offset, float reach, float reach_in_y,
                                   Visit&& visit) const {
    const auto [z, dxdy] = conditions.ut.layer[layer];
    const float t = z - conditions.magnet.ut.z_reference;
    const float y = fma(path.ty, t, path.y);
    // The path in the coordinate that the strips measure.
    const float centre = polynomial(t, path.x, path.tx, path.curvature) - dxdy * y + offset;
    const float slope = fma(offset, path.shift_slope, fma(2 * path.curvature, t, path.tx)) - dxdy * path.ty;
    const float at_z0 = fma(slope, -z, centre);
    const float half_width = reach + stagger * abs(slope);
    const auto [begin, end] = window<UtHits::XAxis>(hits.bin_begin, layer, centre - half_width, centre + half_width);
    const float half_height = reach_in_y + stagger * abs(path.ty);

    sweep(begin, end, [&](Lanes hit) {
      const Floats apart = hit.load(hits.x0) - fma(slope, hit.load(hits.z0), at_z0);
      const Floats y_begin = hit.load(hits.y_begin);
      const Floats y_end = hit.load(hits.y_end);
      const Mask is_at_height = min(y_begin, y_end) < y + half_height && max(y_begin, y_end) > y - half_height;
      for_lanes_in(hit.active() && abs(apart) < reach && is_at_height, visit, hit.index(), apart);
    });
  }

  WINNOW_DEVICE float shape_in(const UtPath& path, int layer) const {
    const float t = conditions.ut.layer[layer].z - conditions.magnet.ut.z_reference;
    return polynomial(t, 1.F, path.shift_slope, path.shift_curvature);
  }

  WINNOW_DEVICE static float y_reach(float y_variance) {
    constexpr float y_sigmas = 2.5F;
    return y_sigmas * sqrt(y_variance);
  }
};

}  // namespace winnow
