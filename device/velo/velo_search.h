// Look-ups among the hits of a Velo plane, which are sorted by azimuth, for one query in each lane.
#pragma once

#include <array>

#include "device/conditions/velo_geometry.h"
#include "device/event_model/lhcb_id.h"
#include "device/event_model/tracks.h"
#include "device/primitives/bins.h"
#include "device/tracking/velo_points.h"
#include "device/velo/pseudo_phi.h"

namespace winnow {

/// The line through two hits, from the one that it is followed beyond.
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

/// A track's hit with this number, counted in rising z.
WINNOW_DEVICE inline Ints hit_of(const VeloTracks& tracks, Ints track, Ints index) {
  return gather(tracks.hit.all(), index * tracks.hit.stride() + track);
}

WINNOW_DEVICE inline Ints plane_of(const VeloHits& hits, Ints hit) {
  return gather(hits.id, hit) >> lhcb_id::velo_plane_shift & lhcb_id::velo_plane_mask;
}

class VeloSearch {
 public:
  struct Tolerance {
    float hit_error;
    float kink_per_slope;
    float least_kink;
  };

  /// The azimuths of the hits are about `beam`.
  WINNOW_DEVICE VeloSearch(const VeloHits& hits, const VeloGeometry& geometry, Beamline beam, Tolerance tolerance)
      : hits_(hits), geometry_(geometry), beam_(beam), tolerance_(tolerance) {}

  WINNOW_DEVICE const Beamline& beam() const { return beam_; }

  /// `Plane` is int or Ints.
  template <class Plane>
  WINNOW_DEVICE Plane first_hit_of(Plane plane) const {
    return look_up(hits_.bin_begin, plane * PseudoPhiAxis::bins);
  }

  /// Whether the line passes through the hole between the sensors of a plane. The hole is either around the beam, or
  /// around the axis if the beam has moved.
  WINNOW_DEVICE Mask is_in_hole(int plane, const VeloLine& line) const {
    constexpr float clear_radius = 4.3F * mm;
    const float low_z = geometry_.module_z[2 * plane];
    const float high_z = geometry_.module_z[2 * plane + 1];
    const Floats dz = (low_z + high_z) * 0.5F - line.z;
    const Floats x = fma(line.tx, dz, line.x);
    const Floats y = fma(line.ty, dz, line.y);
    const Floats room = fma(abs(line.tx) + abs(line.ty), (low_z - high_z) * 0.5F,
                            clear_radius - sqrt(square(beam_.x) + square(beam_.y)));
    return fma(x, x, y * y) < room * abs(room);
  }

  /// The hit that is nearest to the line, or `none` if its χ² exceeds `max_chi2`.
  template <class Plane>
  WINNOW_DEVICE VeloMatch nearest_hit(Plane plane, const VeloLine& line, float max_chi2, Mask active) const {
    // A line that passes near the beam has no azimuth to speak of, but no hit to find there either.
    constexpr float max_half_window = 0.1F;
    // The two modules of a plane lie at different z, where a line that misses the beam has different azimuths.
    const auto low_z = look_up(geometry_.module_z, 2 * plane);
    const auto high_z = look_up(geometry_.module_z, 2 * plane + 1);
    const Floats plane_dz = (low_z + high_z) * 0.5F - line.z;
    const Floats x = fma(line.tx, plane_dz, line.x) - beam_.x;
    const Floats y = fma(line.ty, plane_dz, line.y) - beam_.y;
    // A step changes the pseudo-azimuth by its cross product with the position, times this.
    const Floats scale = square(1.F / (abs(x) + abs(y)));
    const Floats drift = abs(x * line.ty - y * line.tx) * scale * ((high_z - low_z) * 0.5F);
    const Floats half_window =
        min(sqrt(max_chi2 * variance(line, plane_dz) * fma(x, x, y * y)) * scale, max_half_window) + min(drift, 1.F);
    const Rows rows = rows_near(plane, pseudo_phi_of(x, y), half_window);
    // Beyond the beam lie the hits of particles that left the same collision the other way.
    active = active && fma(x, line.x - beam_.x, y * (line.y - beam_.y)) > 0.F && rows.begin < rows.end;

    const Floats x0 = fma(line.tx, -line.z, line.x);
    const Floats y0 = fma(line.ty, -line.z, line.y);
    Ints nearest = none;
    Floats nearest_z = 0.F;
    Floats best_distance2 = infinity;
    // A lane that has run out of hits repeats its last.
    const Ints last = select(active, rows.end - 1, Ints{0});
    Ints next = min(rows.begin, last);
    for (int left = highest(select(active, rows.end - rows.begin, Ints{0})); left > 0; --left) {
      const Ints hit = select(next < rows.plane_end, next, next - rows.plane_size);
      const VeloPoints point = points_of(hits_, hit);
      const Floats dx = fma(line.tx, point.z, x0) - point.x;
      const Floats dy = fma(line.ty, point.z, y0) - point.y;
      const Floats distance2 = fma(dx, dx, dy * dy);
      nearest = select(distance2 < best_distance2, hit, nearest);
      nearest_z = select(distance2 < best_distance2, point.z, nearest_z);
      best_distance2 = min(distance2, best_distance2);
      next = min(next + 1, last);
    }
    const Floats chi2 = best_distance2 / variance(line, nearest_z - line.z);
    active = active && chi2 < max_chi2;
    return {select(active, nearest, Ints{none}), select(active, chi2, Floats{infinity})};
  }

  /// The `Count` hits that are nearest in azimuth, within `half_window`, and 0 in `taken`. `none` fills the rest.
  template <int Count>
  WINNOW_DEVICE std::array<Ints, Count> nearest_in_phi(int plane, Floats pseudo_phi, float half_window,
                                                       const Column<int>& taken, Mask active) const {
    // A key is a hit's place in its plane, below its distance. The banks of a plane cannot hold 2¹⁹ hits.
    constexpr int place_bits = 19;
    constexpr int places = (1 << place_bits) - 1;
    constexpr int no_key = 0x7FFFFFFF;
    const int first = first_hit_of(plane);
    std::array<Ints, Count> keys;
    for (Ints& key : keys) key = no_key;
    const auto offer = [&](int hit, Floats apart) {
      Ints key = select(apart < half_window, (bits_of(apart) & ~places) | (hit - first), Ints{no_key});
      WINNOW_UNROLL
      for (Ints& kept : keys) {
        const Ints larger = max(kept, key);
        kept = min(kept, key);
        key = larger;
      }
    };

    // The queries are sorted by azimuth too. So the lanes want the same few hits, and each is offered to all of them.
    constexpr float rounding_margin = 1e-5F;
    const float low = lowest(select(active, pseudo_phi, Floats{infinity})) - half_window - rounding_margin;
    const float high = highest(select(active, pseudo_phi, Floats{-infinity})) + half_window + rounding_margin;
    // A window that passes either end of the axis goes on at the other.
    for (int lap = low < 0 ? -1 : 0; lap <= (high > pseudo_phi_period ? 1 : 0); ++lap) {
      const float shift = to_float(lap) * pseudo_phi_period;
      const Floats centre = pseudo_phi - shift;
      const auto [begin, end] = window<PseudoPhiAxis>(hits_.bin_begin, plane, low - shift, high - shift);
      sweep(begin, end, [&](Lanes hits) {
        for_lanes_in(
            hits.active() && hits.load(taken) == 0,
            [&](int hit) { offer(hit, abs(hits_.point[hit].pseudo_phi - centre)); }, hits.index());
      });
    }
    for (Ints& key : keys) key = select(key != no_key, (key & places) + first, Ints{none});
    return keys;
  }

 private:
  using PseudoPhiAxis = VeloHits::PseudoPhiAxis;

  /// The variance of a hit's x or y about the line, at a distance `dz`: the errors of three hits, and one kink.
  WINNOW_DEVICE Floats variance(const VeloLine& line, Floats dz) const {
    const Floats ratio = abs(dz) * line.inverse_lever;
    const Floats slope2 = fma(line.tx, line.tx, line.ty * line.ty);
    const Floats kink2 = fma(slope2, square(tolerance_.kink_per_slope), square(tolerance_.least_kink));
    return fma(kink2, dz * dz, 2 * square(tolerance_.hit_error) * fma(ratio, ratio + 1.F, 1.F));
  }

  /// Rows that pass the end of their plane go on at its start.
  struct Rows {
    Ints begin;
    Ints end;
    Ints plane_end;
    Ints plane_size;
  };

  template <class Plane>
  WINNOW_DEVICE Rows rows_near(Plane plane, Floats pseudo_phi, Floats half_window) const {
    constexpr int bins = PseudoPhiAxis::bins;
    static_assert((bins & (bins - 1)) == 0);
    const auto bin_at = [&](Floats place) { return to_int(fma(place, 1 / PseudoPhiAxis::width, float{bins})); };
    const Ints low = bin_at(pseudo_phi - half_window) & (bins - 1);
    const Ints high = (bin_at(pseudo_phi + half_window) + 1) & (bins - 1);
    const Plane plane_end = first_hit_of(plane + 1);
    const Plane plane_size = plane_end - first_hit_of(plane);
    return {gather(hits_.bin_begin, plane * bins + low),
            gather(hits_.bin_begin, plane * bins + high) + select(high < low, Ints{plane_size}, Ints{0}), plane_end,
            plane_size};
  }

  VeloHits hits_;
  const VeloGeometry& geometry_;
  Beamline beam_;
  Tolerance tolerance_;
};

}  // namespace winnow
