// Each u hit beside a parabola fixes y, and predicts the other stereo layers.
#pragma once

#include "device/scifi/parabola_search.h"

namespace winnow {

struct StereoSearch : ParabolaSearch {
  static constexpr float fibre_length = 2430 * mm;
  static constexpr float min_pointing_error = 1.5F * mrad;
  static constexpr int min_stereo_hits = 4;
  /// The factor on a stereo hit's variance that covers the error of the parabola.
  static constexpr float stereo_excess = 1.5F;
  /// The stereo layers in which a search may have its `start`.
  static constexpr int middle_u = 2;
  static constexpr int first_u = 0;

  static constexpr int later_layers = stereo_layers - 1;

  /// Whether the map has the v hit of a u hit, and enough hits in the other stations.
  struct UHitTest {
    int half;
    float seam_x0;
    float seam_half_width;
    /// It is `later_layers` if the windows are too wide for the map.
    int max_empty_windows;
    std::array<float, later_layers> place;
    std::array<float, later_layers> scale;
    std::array<int, later_layers> cells;

    WINNOW_DEVICE Mask passes(const ScifiOccupancy& map, Floats x0) const {
      if (max_empty_windows == later_layers) return true;
      const Floats of_part =
          place_of_part(select(abs(x0 - seam_x0) < seam_half_width, Ints{+ScifiOccupancy::seam}, Ints{half}));
      const auto has_hit = [&](int later) {
        return is_occupied(map, fma(x0, scale[later], place[later]) + of_part, cells[later]);
      };
      const Mask has_v_hit = has_hit(0);
      if (!any(has_v_hit)) return false;
      Ints empty = 0;
      WINNOW_UNROLL
      for (int later = 1; later < later_layers; ++later) empty += one_if(!has_hit(later));
      return has_v_hit && empty <= max_empty_windows;
    }
  };

  /// A track whose y is being fitted. The parameters are the corrections to y at the first stereo hit, and to dy/dz.
  struct YTrack {
    ScifiPath path;
    Kalman<Floats, 2> fit;
    Floats hit_variance;
  };

  WINNOW_DEVICE Outcome pair_with_u_hits(int start) {
    team.for_each_lanes(parabolas.size(), [&](Lanes parabola) { aim_at_later_layers(start, parabola); });
    const auto window_of = [&](Lanes owner) { return stereo_window(start, owner); };
    if (!open_windows(2 * parabolas.size(), window_of)) return Outcome::overflow;
    fill(team, parabolas.size(), parabolas.claim, no_claim);
    const auto test_for = [&](int owner) {
      return [&, test = test_of(start, owner)](Lanes hit) { return test.passes(occupancy, hit.load(hits.x0)); };
    };
    const bool do_pairs_fit = pairs.resize(team.compact_windows(searches.size(), searches.first_hit, searches.end_hit,
                                                                test_for, pairs.capacity(), pairs.owner, pairs.hit[0]));
    return overflow_unless(do_pairs_fit && survivors.resize(pairs.size()));
  }

  WINNOW_DEVICE UHitTest test_of(int start, int owner) const {
    const int parabola = owner >> 1;
    UHitTest test{.half = owner & 1,
                  .seam_x0 = parabolas.seam_x0[parabola],
                  .seam_half_width = stereo_seam * abs(search().geometry(stereo_layer(start)).dxdy),
                  .max_empty_windows = parabolas.max_empty_windows[parabola]};
    WINNOW_UNROLL
    for (int later = 0; later < later_layers; ++later) {
      test.place[later] = parabolas.place[later][parabola];
      test.scale[later] = parabolas.scale[later][parabola];
      test.cells[later] = parabolas.cells[later][parabola];
    }
    return test;
  }

  WINNOW_DEVICE Outcome keep_best_stereo_hits() {
    team.for_each(parabolas.size(), [&](int parabola) {
      const int best = winner(parabolas.claim[parabola]);
      if (best == none || survivors.score[best] >= parabolas.score[parabola]) return;
      parabolas.score[parabola] = survivors.score[best];
      parabolas.y[parabola] = survivors.y[best];
      for (int i = 0; i < stereo_layers; ++i) parabolas.hit[stereo_layer(i)][parabola] = survivors.hit[i][best];
    });
    return Outcome::done;
  }

  WINNOW_DEVICE ScifiPath path_of(Ints parabola) const {
    ScifiPath path;
    path.z_reference = model().z_reference;
    path.x = gather_nearby(parabolas.x, parabola);
    path.tx = gather_nearby(parabolas.tx, parabola);
    path.curvature = gather_nearby(parabolas.curvature, parabola);
    path.cubic = gather_nearby(parabolas.cubic, parabola);
    path.signed_inverse_p = gather_nearby(parabolas.signed_inverse_p, parabola);
    return path;
  }

  /// The window of u hits for a parabola in one half: all of its own half, or the seam of the other.
  WINNOW_DEVICE Window<Ints> stereo_window(int start, Lanes owner) const {
    const int layer = stereo_layer(start);
    const Ints parabola = select(owner.active(), owner.index() >> 1, Ints{0});
    const Ints half = owner.index() & 1;
    const Floats x = gather_nearby(parabolas.seam_x0, parabola);
    const Floats x0_per_depth = select(half == 1, Floats{-1.F}, Floats{1.F}) * search().geometry(layer).dxdy;
    const Floats depth = select(half == gather_nearby(parabolas.half, parabola), Floats{fibre_length}, Floats{0.F});
    const Floats at_seam = fma(x0_per_depth, -stereo_seam, x);
    const Floats at_end = fma(x0_per_depth, depth, x);
    const auto [begin, end] =
        windows<XAxis>(hits.bin_begin, 2 * layer + half, min(at_seam, at_end), max(at_seam, at_end));
    const Mask has_hits =
        depth > 0.F || may_hold_hit(occupancy, layer, half, 0.5F * (at_seam + at_end), 0.5F * abs(at_seam - at_end));
    const Mask is_open = has_hits && gather_nearby(parabolas.score, parabola) > settled_chi2 &&
                         gather_nearby(parabolas.x_hits, parabola) >= (start == middle_u ? 0 : second_search_x_hits);
    return {begin, select(is_open, end, begin)};
  }

  WINNOW_DEVICE void aim_at_later_layers(int start, Lanes row) const {
    const Ints parabola = select(row.active(), row.index(), Ints{row.first});
    const ScifiPath path = path_of(parabola);
    const Floats ty_per_y = gather_nearby(parabolas.ty_per_y, parabola);
    const float start_t = search().t_of(stereo_layer(start));
    const Floats seam_x0 = path.x_at(start_t);
    const Floats y_per_x0 = 1.F / (search().geometry(stereo_layer(start)).dxdy * fma(ty_per_y, start_t, 1.F));
    const Floats hits_variance = 2 * stereo_excess * search().hit_variance(path.signed_inverse_p);
    Mask is_too_wide = false;
    for (int later = 0; later < later_layers; ++later) {
      const int layer = stereo_layer((start + 1 + later) % stereo_layers);
      const float t = search().t_of(layer);
      const float dxdy = search().geometry(layer).dxdy;
      const Floats scale = dxdy * fma(ty_per_y, t, 1.F) * y_per_x0;
      const CellWindow window(occupancy_sigmas * sqrt(fma(pointing_variance(path.signed_inverse_p),
                                                          square(dxdy * (t - start_t)), hits_variance)));
      row.store(parabolas.scale[later], scale);
      row.store(parabolas.place[later], path.x_at(t) - scale * seam_x0 - window.half_width + place_of_layer(layer));
      row.store(parabolas.cells[later], window.cells);
      is_too_wide = is_too_wide || window.is_too_wide;
    }
    row.store(parabolas.seam_x0, seam_x0);
    row.store(parabolas.max_empty_windows, select(is_too_wide, Ints{+later_layers}, max_missing_of(parabola)));
  }

  WINNOW_DEVICE Ints max_missing_of(Ints parabola) const {
    return min(gather_nearby(parabolas.x_hits, parabola) + (stereo_layers - min_hits), stereo_layers - min_stereo_hits);
  }

  WINNOW_DEVICE YTrack y_track_through(int start, Ints parabola, Floats x0) const {
    const float t = search().t_of(stereo_layer(start));
    const float dxdy = search().geometry(stereo_layer(start)).dxdy;
    const Floats ty_per_y = gather_nearby(parabolas.ty_per_y, parabola);
    ScifiPath path = path_of(parabola);
    path.y = (path.x_at(t) - x0) / (dxdy * fma(ty_per_y, t, 1.F));
    path.ty = ty_per_y * path.y;
    // The x hits knew nothing of the fibres' lean.
    path.x -= path.tx * path.y * search().geometry(0).dzdy;
    const Floats variance = stereo_excess * search().hit_variance(path.signed_inverse_p);
    return {path, {{0.F, 0.F}, {variance * (1 / square(dxdy)), pointing_variance(path.signed_inverse_p)}}, variance};
  }

  WINNOW_DEVICE Floats pointing_variance(Floats signed_inverse_p) const {
    return Resolution{min_pointing_error, pointing_error}.variance(signed_inverse_p);
  }

  WINNOW_DEVICE Kalman<Floats, 2>::Prediction predict_stereo(int start, int index, const YTrack& track) const {
    const float dxdy = search().geometry(stereo_layer(index)).dxdy;
    const float dz = search().t_of(stereo_layer(index)) - search().t_of(stereo_layer(start));
    return track.fit.predict({-dxdy, -dxdy * dz}, track.hit_variance);
  }

  WINNOW_DEVICE Ints find_stereo_hit(int start, int index, YTrack& track, Mask active) const {
    const int layer = stereo_layer(index);
    auto expected = predict_stereo(start, index, track);
    const Nearest nearest = search().nearest_stereo(layer, track.path, 0.F, expected.value,
                                                    window_sigmas * sqrt(expected.variance), active);
    expected.variance += nearest.excess_variance;
    track.fit.absorb(expected, nearest.residual, nearest.hit != none);
    return nearest.hit;
  }

  WINNOW_DEVICE void find_stereo_hits(int start, Lanes survivor) {
    const Ints parabola = survivor.load_or_first(pairs.owner) >> 1;
    const Ints first = survivor.load_or_first(pairs.hit[0]);
    const Ints max_missing = max_missing_of(parabola);
    YTrack track = y_track_through(start, parabola, gather(hits.x0, first));
    track.fit.covariance(0, 0) += search().excess_of(first) * (1 / square(search().geometry(stereo_layer(start)).dxdy));
    survivor.store(survivors.hit[start], first);
    Ints missing = 0;
    Ints dead = 0;
    Mask alive = survivor.active();
    for (int step = 1; step < stereo_layers; ++step) {
      const int index = (start + step) % stereo_layers;
      const Ints hit = find_stereo_hit(start, index, track, alive);
      survivor.store(survivors.hit[index], hit);
      missing += 1 - count_of(hit);
      dead += search().count_dead(stereo_layer(index), hit, track.path);
      alive = alive && missing <= min(max_missing + dead, stereo_layers - min_live_hits);
      if (!any(alive)) return;
    }
    const Floats score = penalised(track.fit.chi2, missing, dead);
    survivor.store(survivors.y, track.path.y + track.fit.state[0]);
    survivor.store(survivors.score, score);
    claim_in_lanes(alive && score < max_y_chi2 / sqrt(crowding()), parabolas.claim, parabola, score, survivor.index());
  }
};

}  // namespace winnow
