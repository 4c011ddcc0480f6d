// Look-ups among the free hits of a Velo plane, for one query in each lane.
//
// Hits are sorted by azimuth, and so are the queries, which come from the hits of another plane. The lanes of a
// vector therefore want nearly the same few hits, and each of those is tried in all lanes at once, without gathers.
#pragma once

#include <array>

#include "device/conditions/velo_geometry.h"
#include "device/primitives/bins.h"
#include "device/tracking/velo_points.h"
#include "device/velo/pseudo_phi.h"

namespace winnow {

/// The line through two hits, from the one at lower z.
struct VeloLine {
  Floats x;
  Floats y;
  Floats z;
  Floats tx;
  Floats ty;
  Floats inverse_lever;  // 1 over the distance in z between the two hits
};

WINNOW_DEVICE inline VeloLine line_through(const VeloPoints& outer, const VeloPoints& inner) {
  const Floats inverse_lever = 1.F / (outer.z - inner.z);
  return {inner.x,      inner.y, inner.z, (outer.x - inner.x) * inverse_lever, (outer.y - inner.y) * inverse_lever,
          inverse_lever};
}

struct VeloMatch {
  Ints hit;
  Floats chi2;
};

class VeloSearch {
 public:
  struct Tolerance {
    float hit_error;
    float kink_per_slope;
    float least_kink;
  };

  /// A hit is free where `taken` is 0. The azimuths of the hits are about `beam`.
  WINNOW_DEVICE VeloSearch(const VeloHits& hits, const Column<int>& taken, const VeloGeometry& geometry, Beamline beam,
                           Tolerance tolerance)
      : hits_(hits), taken_(taken), geometry_(geometry), beam_(beam), tolerance_(tolerance) {}

  WINNOW_DEVICE const Beamline& beam() const { return beam_; }
  WINNOW_DEVICE int first_hit_of(int plane) const { return hits_.bin_begin[plane * PseudoPhiAxis::bins]; }

  /// The free hit that is nearest to the line, or `none` if its χ² exceeds `max_chi2`.
  WINNOW_DEVICE VeloMatch nearest_free_hit(int plane, const VeloLine& line, float max_chi2, Mask active) const {
    // A line that passes near the beam has no azimuth to speak of, but no hit to find there either.
    constexpr float max_half_window = 0.1F;
    // The two modules of a plane lie at different z, where a line that misses the beam has different azimuths.
    const float low_z = geometry_.module_z[2 * plane];
    const float high_z = geometry_.module_z[2 * plane + 1];
    const Floats plane_dz = (low_z + high_z) / 2 - line.z;
    const Floats x = fma(line.tx, plane_dz, line.x) - beam_.x;
    const Floats y = fma(line.ty, plane_dz, line.y) - beam_.y;
    const Floats inverse_radius2 = 1.F / fma(x, x, y * y);
    const Floats drift = abs(x * line.ty - y * line.tx) * inverse_radius2 * ((high_z - low_z) / 2);
    const Floats half_window =
        min(sqrt(max_chi2 * variance(line, plane_dz) * inverse_radius2), max_half_window) + min(drift, 1.F);

    // Beyond the beam lie the hits of particles that left the same collision the other way.
    active = active && fma(x, line.x - beam_.x, y * (line.y - beam_.y)) > 0.F;

    Ints nearest = none;
    Floats best_distance2 = infinity;
    for_free_hits_near(plane, pseudo_phi_of(x, y), half_window, active,
                       [&](int hit, const Point& point, Mask is_near, Floats /*apart*/) {
                         const Floats dz = point.z - line.z;
                         const Floats dx = fma(line.tx, dz, line.x - point.x);
                         const Floats dy = fma(line.ty, dz, line.y - point.y);
                         const Floats distance2 = select(is_near, fma(dx, dx, dy * dy), Floats{infinity});
                         nearest = select(distance2 < best_distance2, Ints{hit}, nearest);
                         best_distance2 = min(distance2, best_distance2);
                       });
    const Floats chi2 = best_distance2 / variance(line, points_of(hits_, max(nearest, 0)).z - line.z);
    return {select(active && chi2 < max_chi2, nearest, Ints{none}), chi2};
  }

  /// The `Count` free hits that are nearest in azimuth, within `half_window`. `none` fills the rest.
  template <int Count>
  WINNOW_DEVICE std::array<Ints, Count> nearest_in_phi(int plane, Floats pseudo_phi, float half_window,
                                                       Mask active) const {
    // A key is a hit's place in its plane, below its distance. The banks of a plane cannot hold 2¹⁹ hits.
    constexpr int place_bits = 19;
    constexpr int places = (1 << place_bits) - 1;
    constexpr int no_key = 0x7FFFFFFF;
    const int first = first_hit_of(plane);
    std::array<Ints, Count> keys;
    for (Ints& key : keys) key = no_key;
    for_free_hits_near(plane, pseudo_phi, half_window, active,
                       [&](int hit, const Point& /*point*/, Mask is_near, Floats apart) {
                         Ints key = select(is_near, (bits_of(apart) & ~places) | (hit - first), Ints{no_key});
                         WINNOW_UNROLL
                         for (Ints& kept : keys) {
                           const Ints larger = max(kept, key);
                           kept = min(kept, key);
                           key = larger;
                         }
                       });
    for (Ints& key : keys) key = select(key != no_key, (key & places) + first, Ints{none});
    return keys;
  }

 private:
  using Point = VeloHits::Point;
  using PseudoPhiAxis = VeloHits::PseudoPhiAxis;

  /// The variance of a hit's x or y about the line, at a distance `dz`: the errors of three hits, and one kink.
  WINNOW_DEVICE Floats variance(const VeloLine& line, Floats dz) const {
    const Floats ratio = abs(dz) * line.inverse_lever;
    const Floats slope2 = fma(line.tx, line.tx, line.ty * line.ty);
    const Floats kink2 = fma(slope2, square(tolerance_.kink_per_slope), square(tolerance_.least_kink));
    return fma(kink2, dz * dz, 2 * square(tolerance_.hit_error) * fma(ratio, ratio + 1.F, 1.F));
  }

  /// Calls `visit(hit, point, is_near, apart)` for at least the free hits that lie within `half_window` of `pseudo_phi`
  /// in an active lane.
  template <class Visit>
  WINNOW_DEVICE void for_free_hits_near(int plane, Floats pseudo_phi, Floats half_window, Mask active,
                                        Visit&& visit) const {
    constexpr float rounding_margin = 1e-5F;
    const float low = lowest(select(active, pseudo_phi - half_window, Floats{infinity})) - rounding_margin;
    const float high = highest(select(active, pseudo_phi + half_window, Floats{-infinity})) + rounding_margin;
    // A window that passes either end of the axis goes on at the other.
    for (int lap = low < 0 ? -1 : 0; lap <= (high > pseudo_phi_period ? 1 : 0); ++lap) {
      const float shift = to_float(lap) * pseudo_phi_period;
      const Floats centre = pseudo_phi - shift;
      const auto [begin, end] = window<PseudoPhiAxis>(hits_.bin_begin, plane, low - shift, high - shift);
      for (int hit = begin; hit < end; ++hit) {
        const Point point = load_record(hits_.point[hit]);
        // A taken hit is moved out of the window, since a branch here would be hard to predict.
        const Floats apart = abs(fma(to_float(taken_[hit]), 4 * pseudo_phi_period, point.pseudo_phi) - centre);
        visit(hit, point, apart < half_window, apart);
      }
    }
  }

  VeloHits hits_;
  const Column<int>& taken_;
  const VeloGeometry& geometry_;
  Beamline beam_;
  Tolerance tolerance_;
};

}  // namespace winnow
