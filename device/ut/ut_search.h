// Finds tracks' hits in the UT. Each hit of an x layer within reach says how far a track is shifted from its expected
// path, and then predicts the other three layers to about a millimetre. Each such start takes one lane.
#pragma once

#include "device/kernel/kernel.h"
#include "device/primitives/bins.h"
#include "device/primitives/claim.h"
#include "device/primitives/kalman.h"
#include "device/primitives/loops.h"
#include "device/tracking/dead_map.h"
#include "device/tracking/ut_key.h"
#include "device/ut/ut_workspaces.h"

namespace winnow {

/// With t the distance from the UT model's reference plane, x is a parabola in t and y a line.
struct UtPath {
  Floats x;
  Floats tx;
  Floats curvature;
  Floats y;
  Floats ty;
  /// A shift of 1 in x at that plane is 1 + shift_slope·t + shift_curvature·t² elsewhere.
  Floats shift_slope;
  Floats shift_curvature;
  Floats max_shift;
  /// The variance of y, whatever the shift.
  Floats y_variance;
};

/// What is expected of a track once its shift is known.
struct UtErrors {
  Floats hit_variance;
  Floats slope_variance;
  Floats y_variance;
  /// Added to the χ² when candidates are compared.
  Floats penalty;
};

/// The phases of the search, for a kernel `Tracks` that has the members below, and also `track_count()`,
/// `answers()`, `path_of(Ints track)`, `errors_of(Ints track, Floats shift)` and `may_start(Lanes hit)`.
template <class Tracks>
struct UtSearch : Tracks {
  using Tracks::answers;
  using Tracks::hits;
  using Tracks::magnet_model;
  using Tracks::min_hits;
  using Tracks::missing_hit_chi2;
  using Tracks::starts;
  using Tracks::team;
  using Tracks::ut_geometry;
  using Tracks::window_sigmas;
  using Tracks::windows;

  /// Gives each track its best hits. The second search is for the tracks that still miss a hit. It finds those that
  /// have none in the last layer.
  template <class SomePhases>
  static void list_search_phases(SomePhases& phases) {
    const auto search_from = [&](int layer) {
      phases.template over_events<&UtSearch::list_starts>(layer);
      phases.template over_rows<&Tracks::starts, &UtSearch::follow, TeamShape{.registers = 80}>(layer);
      phases.template over_events<&UtSearch::keep_best_starts>();
    };
    phases.template over_events<&UtSearch::clear_answers>();
    search_from(last_layer);
    search_from(0);
  }

  WINNOW_DEVICE Outcome clear_answers() {
    const int count = Tracks::track_count();
    if (!windows.resize(count) || !answers().resize(count)) return Outcome::overflow;
    team.for_each_lanes(count, [&](Lanes track) {
      for (int layer = 0; layer < ut_layers; ++layer) track.store(answers().hit[layer], none);
      track.store(answers().hit_count, 0);
      track.store(answers().dead_layers, dead_layers_on_path(select(track.active(), track.index(), Ints{0})));
      track.store(answers().shift, 0.F);
      track.store(answers().slope, 0.F);
      track.store(answers().y_shift, 0.F);
      track.store(answers().chi2, 0.F);
      track.store(windows.score, infinity);
    });
    return Outcome::done;
  }

  static constexpr int last_layer = ut_layers - 1;
  /// One hit alone says nothing, however many layers are dead.
  static constexpr int min_live_hits = 2;
  /// The sensors of a layer lie within this distance of its mean z.
  static constexpr float stagger = 8 * mm;

  /// The hits whose x0 is within `half_window` of at_z0 + slope·z0, and whose strips reach into a range of y.
  struct Target {
    Window<Ints> rows;
    Floats at_z0;
    Floats slope;
    Floats half_window;
    Floats y_low;
    Floats y_high;

    WINNOW_DEVICE Floats apart(Floats x0, Floats z0) const { return x0 - fma(slope, z0, at_z0); }
    WINNOW_DEVICE Mask is_crossed(Floats bottom, Floats top) const { return bottom < y_high && top > y_low; }
  };

  /// Whether a layer is dead at this `offset` in x from the path.
  WINNOW_DEVICE Mask is_dead(const UtPath& path, int layer, Floats offset) const {
    if (!has_dead_cells(hits, layer)) return false;
    const auto [z, dxdy] = ut_geometry->layer[layer];
    const float t = z - magnet_model->ut.z_reference;
    const Floats y = fma(path.ty, t, path.y);
    return is_dead_at(hits, layer, fma(fma(path.curvature, t, path.tx), t, path.x) - dxdy * y + offset, y);
  }

  WINNOW_DEVICE Ints dead_layers_on_path(Ints track) const {
    Ints count = 0;
    if (!has_dead_cells(hits)) return count;
    const UtPath path = Tracks::path_of(track);
    for (int layer = 0; layer < ut_layers; ++layer) count += one_if(is_dead(path, layer, 0.F));
    return count;
  }

  WINNOW_DEVICE Outcome list_starts(int layer) {
    team.for_each_lanes(windows.size(), [&](Lanes track) { open_window(layer, track); });
    const auto can_start = [&](int track) {
      return [&, target = target_of(track)](Lanes hit) {
        const auto [x0, z0, bottom, top] = strips_of(hit);
        return abs(target.apart(x0, z0)) < target.half_window && target.is_crossed(bottom, top) &&
               Tracks::may_start(hit);
      };
    };
    if (!starts.resize(team.compact_windows(windows.size(), windows.begin, windows.end, can_start, starts.capacity(),
                                            starts.track, starts.hit[layer]))) {
      return Outcome::overflow;
    }
    fill(team, windows.size(), windows.claim, no_claim);
    return Outcome::done;
  }

  WINNOW_DEVICE Outcome keep_best_starts() {
    team.for_each(windows.size(), [&](int track) { keep_if_better(track, winner(windows.claim[track])); });
    return Outcome::done;
  }

  WINNOW_DEVICE void open_window(int layer, Lanes track) const {
    const UtPath path = Tracks::path_of(select(track.active(), track.index(), Ints{0}));
    const Target target = aim(path, layer, 0.F, path.max_shift * shape_in(path, layer), path.y_variance);
    track.store(windows.begin, target.rows.begin);
    track.store(windows.end, select(track.load(answers().hit_count) < ut_layers, target.rows.end, Ints{0}));
    track.store(windows.at_z0, target.at_z0);
    track.store(windows.slope, target.slope);
    track.store(windows.half_window, target.half_window);
    track.store(windows.y_low, target.y_low);
    track.store(windows.y_high, target.y_high);
  }

  WINNOW_DEVICE Target target_of(int track) const {
    return {.at_z0 = windows.at_z0[track],
            .slope = windows.slope[track],
            .half_window = windows.half_window[track],
            .y_low = windows.y_low[track],
            .y_high = windows.y_high[track]};
  }

  /// A single lane takes one record, and a vector takes its neighbouring hits from the columns.
  WINNOW_DEVICE std::array<Floats, 4> strips_of(Lanes hit) const {
    if constexpr (lane_count == 1) return gather_records(hits.strip, hit.index());
    const Floats y_begin = hit.load(hits.y_begin);
    const Floats y_end = hit.load(hits.y_end);
    return {hit.load(hits.x0), hit.load(hits.z0), min(y_begin, y_end), max(y_begin, y_end)};
  }

  /// Takes the nearest hit in each other layer, while it fits the shift, an extra slope, and a shift in y. The other x
  /// layer comes first.
  WINNOW_DEVICE void follow(int start_layer, Lanes start) {
    const Ints track = start.load_or_first(starts.track);
    const UtPath path = Tracks::path_of(track);
    const float start_z = ut_geometry->layer[start_layer].z;
    const Floats start_scale = 1.F / shape_in(path, start_layer);
    const Target window{.at_z0 = gather_nearby(windows.at_z0, track), .slope = gather_nearby(windows.slope, track)};
    const auto strip = gather_records(hits.strip, start.load_or_first(starts.hit[start_layer]));
    const Floats shift = window.apart(strip[0], strip[1]) * start_scale;
    const UtErrors errors = Tracks::errors_of(track, shift);
    Kalman<Floats, 3> fit({0.F, 0.F, 0.F}, {errors.hit_variance, errors.slope_variance, errors.y_variance});
    Ints count = 1;
    Mask alive = start.active();
    Ints dead = 0;
    if (start_layer != last_layer) {
      start.store(starts.hit[last_layer], none);
      dead = one_if(is_dead(path, last_layer, shift * shape_in(path, last_layer)));
    }
    for (int left = start_layer == last_layer ? last_layer : last_layer - 1; left > 0; --left) {
      const int layer = left == last_layer ? 0 : left;
      const auto [z, dxdy] = ut_geometry->layer[layer];
      const Floats shape = shape_in(path, layer);
      const auto expected = fit.predict({shape * start_scale, z - start_z, -dxdy}, errors.hit_variance);
      const Floats half_window = window_sigmas * sqrt(expected.variance);
      const Floats offset = fma(shift, shape, expected.value);
      const auto [hit, apart] = nearest(layer, aim(path, layer, offset, half_window, errors.y_variance), alive);
      start.store(starts.hit[layer], hit);
      fit.absorb(expected, select(hit != none, apart, Floats{0.F}), hit != none);
      count += one_if(hit != none);
      dead += one_if(hit == none && is_dead(path, layer, offset));
      alive = alive && count + (left - 1) >= max(min_hits - dead, +min_live_hits);
      if (!any(alive)) return;
    }

    const float start_t = start_z - magnet_model->ut.z_reference;
    const Floats score = fit.chi2 + missing_hit_chi2 * to_float(ut_layers - count - dead) +
                         fma(to_float(dead), dead_layer_chi2, errors.penalty);
    start.store(starts.hit_count, count);
    start.store(starts.dead_layers, dead);
    start.store(starts.shift, shift + fit.state[0] * start_scale - fit.state[1] * start_t);
    start.store(starts.slope, fit.state[1] * fma(path.shift_slope, start_t, 1.F));
    start.store(starts.y_shift, fit.state[2]);
    start.store(starts.chi2, fit.chi2);
    start.store(starts.score, score);
    claim_in_lanes(alive && score < infinity, windows.claim, track, score, start.index());
  }

  WINNOW_DEVICE void keep_if_better(int track, int start) const {
    if (start == none || starts.score[start] >= windows.score[track]) return;
    windows.score[track] = starts.score[start];
    for (int layer = 0; layer < ut_layers; ++layer) answers().hit[layer][track] = starts.hit[layer][start];
    answers().hit_count[track] = starts.hit_count[start];
    answers().dead_layers[track] = starts.dead_layers[start];
    answers().shift[track] = starts.shift[start];
    answers().slope[track] = starts.slope[start];
    answers().y_shift[track] = starts.y_shift[start];
    answers().chi2[track] = starts.chi2[start];
  }

  /// The search window in a layer, centred `offset` away from the path in x.
  WINNOW_DEVICE Target aim(const UtPath& path, int layer, Floats offset, Floats half_window, Floats y_variance) const {
    constexpr float y_sigmas = 2.5F;
    const auto [z, dxdy] = ut_geometry->layer[layer];
    const float t = z - magnet_model->ut.z_reference;
    const Floats y = fma(path.ty, t, path.y);
    // The path in the coordinate that the strips measure.
    const Floats centre = fma(fma(path.curvature, t, path.tx), t, path.x) - dxdy * y + offset;
    const Floats slope = fma(offset, path.shift_slope, fma(path.curvature, 2 * t, path.tx)) - dxdy * path.ty;
    const Floats half_width = fma(abs(slope), stagger, half_window);
    const Floats half_height = fma(abs(path.ty), stagger, y_sigmas * sqrt(y_variance));
    return {winnow::windows<UtHits::XAxis>(hits.bin_begin, layer, centre - half_width, centre + half_width),
            fma(slope, -z, centre),
            slope,
            half_window,
            y - half_height,
            y + half_height};
  }

  struct Found {
    Ints hit;
    Floats apart;
  };

  /// The keys choose the hit, and its exact strip confirms it. So one that just falls short in y can hide another.
  WINNOW_DEVICE Found nearest(int layer, const Target& target, Mask active) const {
    // A rank is a hit's place in the window, below its distance. No window has 2¹⁸ hits.
    constexpr int place_bits = 18;
    constexpr int no_rank = 0x7FFFFFFF;
    const float z = ut_geometry->layer[layer].z;
    const Ints query = ut_key::of_query<Ints>(fma(target.slope, z, target.at_z0), z, target.y_low, target.y_high);
    const Ints count = select(active, target.rows.end - target.rows.begin, Ints{0});
    Ints best_rank = no_rank;
    for (int first = 0, most = highest(count); first < most; first += 4) {
      const std::array<Ints, 4> keys = gather_four(hits.key, min(target.rows.begin + first, target.rows.end));
      WINNOW_UNROLL
      for (int index = 0; index < 4; ++index) {
        const Ints sum = keys[index] + query;
        const Ints rank = ut_key::distance(sum) << place_bits | (first + index);
        best_rank = select(ut_key::reaches(sum) && count > first + index, min(rank, best_rank), best_rank);
      }
    }
    const Ints hit = select(best_rank != no_rank, target.rows.begin + (best_rank & ((1 << place_bits) - 1)), Ints{0});
    const auto [x0, z0, bottom, top] = gather_records(hits.strip, hit);
    const Floats apart = target.apart(x0, z0);
    const Mask is_near = best_rank != no_rank && abs(apart) < target.half_window && target.is_crossed(bottom, top);
    return {select(is_near, hit, Ints{none}), apart};
  }

  WINNOW_DEVICE Floats shape_in(const UtPath& path, int layer) const {
    const float t = ut_geometry->layer[layer].z - magnet_model->ut.z_reference;
    return fma(fma(path.shift_curvature, t, path.shift_slope), t, 1.F);
  }
};

}  // namespace winnow
