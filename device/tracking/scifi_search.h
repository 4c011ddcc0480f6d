// Look-ups and fits around a path through the SciFi, one path in each lane.
#pragma once

#include "device/conditions/tracker_modules.h"
#include "device/primitives/bins.h"
#include "device/primitives/bits.h"
#include "device/primitives/symmetric3.h"
#include "device/tracking/dead_map.h"
#include "device/tracking/scifi_key.h"
#include "device/tracking/scifi_path.h"

namespace winnow {

inline constexpr int x_layers = scifi_layers / 2;
inline constexpr int stereo_layers = scifi_layers / 2;

/// A station's layers are x, u, v, x.
WINNOW_DEVICE constexpr int x_layer(int index) { return 2 * index + index % 2; }
WINNOW_DEVICE constexpr int stereo_layer(int index) { return 2 * index + 1 - index % 2; }

/// A search starts from both x layers of one station, and then from those of another for tracks that missed one.
enum class StartStation { last, first };

/// The x layers in the order in which a search takes them.
WINNOW_DEVICE constexpr int x_index(StartStation station, int step) {
  return station == StartStation::first ? step : x_layers - 1 - step;
}

/// The fewest hits that are asked for in one projection, however many layers are dead.
inline constexpr int min_live_hits = 3;

/// The stereo layers are tilted, so their two halves meet within this distance of y = 0.
inline constexpr float stereo_seam = 25 * mm;

struct Nearest {
  Ints hit;
  Floats residual;  // 0 without a hit
  Floats excess_variance = 0.F;
};

WINNOW_DEVICE inline Ints count_of(Ints hit) { return select(hit != none, Ints{1}, Ints{0}); }

struct ScifiSearch {
  const ScifiHits& hits;
  const MagnetModel& magnet;
  const ScifiGeometry& scifi;
  /// The error of a module's place.
  float alignment_error = 0;

  WINNOW_DEVICE const PathModel& model() const { return magnet.scifi; }
  WINNOW_DEVICE const ScifiGeometry::Layer& geometry(int layer) const { return scifi.layer[layer]; }
  WINNOW_DEVICE float t_of(int layer) const { return geometry(layer).z - model().z_reference; }
  WINNOW_DEVICE float half_length() const { return (geometry(scifi_layers - 1).z - geometry(0).z) / 2; }

  /// The variance of a hit about a fitted parabola, which leaves some of the scattering in each hit.
  WINNOW_DEVICE Floats hit_variance(Floats signed_inverse_p) const {
    constexpr float unfitted_scattering = 0.25F;
    return model().hit_width.variance(unfitted_scattering * signed_inverse_p) + square(alignment_error);
  }

  /// The variance of a hit of a track that does not scatter.
  WINNOW_DEVICE float stiff_hit_variance() const {
    return square(model().hit_width.constant) + square(alignment_error);
  }

  /// 1 where there is no hit and the fibre at `x0` is dead, and else 0.
  WINNOW_DEVICE Ints count_dead(int layer, Ints hit, Ints half, Floats x0) const {
    if (!has_dead_cells(hits, layer)) return 0;
    return one_if(hit == none && is_dead_at(hits, layer, x0, to_float(half)));
  }

  /// The same for the fibre that a path crosses.
  WINNOW_DEVICE Ints count_dead(int layer, Ints hit, const ScifiPath& path) const {
    if (!has_dead_cells(hits, layer)) return 0;
    return count_dead(layer, hit, one_if(path.y > 0.F), path.x0_in(geometry(layer)));
  }

  /// The hit of a zone that is nearest to `x0`, if it is within `half_window`, or a little further for a wide cluster.
  WINNOW_DEVICE Nearest nearest(Ints zone, Floats x0, Floats half_window, Mask active) const {
    const Ints wanted = scifi_key::of_place(zone, x0);
    Ints first = max(gather(hits.bin_begin, wanted >> scifi_key::bin_shift) - 1, 0);
    std::array<Ints, 4> keys;
    while (true) {
      keys = gather_four(hits.key, first);
      const Mask falls_short = active && keys[3] < wanted;
      if (!any(falls_short)) break;
      first = select(falls_short, first + 3, first);
    }
    // The keys rise, so each is nearer than the one before if `wanted` lies beyond their middle.
    Ints hit = first;
    Ints key = keys[0];
    WINNOW_UNROLL
    for (int index = 1; index < 4; ++index) {
      const Mask is_nearer = keys[index - 1] + keys[index] < wanted + wanted;
      hit += one_if(is_nearer);
      key = select(is_nearer, keys[index], key);
    }
    const Floats apart = to_float(key - (wanted & ~1)) * (1 / scifi_key::per_mm);
    const Floats is_wide = to_float(key & 1);
    const Mask is_near =
        active && abs(apart) < min(fma(is_wide, ScifiHits::wide_margin, half_window), scifi_key::max_half_window);
    return {select(is_near, hit, Ints{none}), select(is_near, apart, Floats{0.F}), scifi_key::excess_variance(key)};
  }

  WINNOW_DEVICE Floats excess_of(Ints hit) const {
    return select(hit != none, scifi_key::excess_variance(gather(hits.key, max(hit, 0))), Floats{0.F});
  }

  /// The stereo hit that is nearest to a path plus `shift`, in the half that the path crosses, or in both near the
  /// seam.
  WINNOW_DEVICE Nearest nearest_stereo(int layer, const ScifiPath& path, Floats y_variance, Floats shift,
                                       Floats half_window, Mask active) const {
    const Floats x0 = path.x0_in(geometry(layer)) + shift;
    const Ints half = select(path.y > 0.F, Ints{1}, Ints{0});
    const Nearest own = nearest(2 * layer + half, x0, half_window, active);
    const Mask tries_other = active && own.hit == none && square(path.y) < y_variance + square(stereo_seam);
    if (!any(tries_other)) return own;
    const Nearest other = nearest(2 * layer + 1 - half, x0, half_window, tries_other);
    return {select(tries_other, other.hit, own.hit), select(tries_other, other.residual, own.residual),
            select(tries_other, other.excess_variance, own.excess_variance)};
  }

  /// The residual of a hit's x0 about a path, or 0 for `none`.
  WINNOW_DEVICE Floats residual(int layer, Ints hit, const ScifiPath& path) const {
    return residual(layer, hit, path, geometry(layer).dxdy);
  }

  /// The same with the slope of the hit's own fibre. A module that is turned has another than its layer.
  WINNOW_DEVICE Floats exact_residual(int layer, Ints hit, const ScifiPath& path) const {
    const Ints mat = clamp(scifi_mat_of(gather(hits.id, max(hit, 0))), 0, ScifiGeometry::mats - 1);
    return residual(layer, hit, path, gather_records(scifi.fibres, mat)[3]);
  }

  WINNOW_DEVICE Floats residual(int layer, Ints hit, const ScifiPath& path, Floats dxdy) const {
    const Floats t = path.t_at(geometry(layer)) + (gather(hits.z0, max(hit, 0)) - geometry(layer).z);
    const Floats apart = gather(hits.x0, max(hit, 0)) - fma(path.y_at(t), -dxdy, path.x_at(t));
    return select(hit != none, apart, Floats{0.F});
  }

  /// Corrects the path by a parabola through `hit_in(index)` of the x layers, and returns the χ². The correction's
  /// sagitta has a prior variance.
  template <class HitIn>
  WINNOW_DEVICE Floats fit_x(ScifiPath& path, Floats sagitta_variance, HitIn&& hit_in) const {
    const Floats variance = hit_variance(path.signed_inverse_p);
    LinearFit3<Floats> fit({0.F, 0.F, 1.F / sagitta_variance});
    WINNOW_UNROLL
    for (int index = 0; index < x_layers; ++index) {
      const Ints hit = hit_in(index);
      const float u = t_of(x_layer(index)) / half_length();
      fit.add(1.F, u, u * u, residual(x_layer(index), hit, path),
              select(hit != none, 1.F / (variance + excess_of(hit)), Floats{0.F}));
    }
    const auto [unknowns, chi2] = fit.solve();
    path.x += unknowns[0];
    path.tx += unknowns[1] / half_length();
    path.curvature += unknowns[2] / square(half_length());
    return chi2;
  }
};

}  // namespace winnow
