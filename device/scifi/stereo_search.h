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

  /// The verdict on a pair of a parabola and a u hit.
  enum Prospect { hopeless, has_v_hit, lies_in_seam };

  /// A track whose y is being fitted. The parameters are the corrections to y at the first stereo hit, and to dy/dz.
  struct YTrack {
    ScifiPath path;
    Kalman<Floats, 2> fit;
    Floats hit_variance;
  };

  WINNOW_DEVICE Outcome pair_with_u_hits(int start) {
    const auto window_of = [&](Lanes owner) { return stereo_window(start, owner); };
    if (!open_windows(2 * parabolas.size(), window_of)) return Outcome::overflow;
    return overflow_unless(pairs.resize(team.list_windows(searches.size(), searches.first_hit, searches.end_hit,
                                                          pairs.capacity(), pairs.owner, pairs.hit[0])));
  }

  /// Tracks in the seam must look in both halves. Listing them last spares the others that.
  WINNOW_DEVICE Outcome list_stereo_survivors() {
    fill(team, parabolas.size(), parabolas.claim, no_claim);
    int count = 0;
    WINNOW_NO_UNROLL
    for (int prospect = has_v_hit; prospect <= lies_in_seam; ++prospect) {
      const auto is_taken = [&](Lanes pair) { return pair.load(pairs.prospect) == prospect; };
      // No pair is on both lists, so together they fit.
      count += team.compact_lanes(pairs.size(), is_taken, Column<int>{&pairs.survivor[count], pairs.size()});
    }
    return overflow_unless(survivors.resize(count));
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
    const Floats x = path_of(parabola).x_at(search().t_of(layer));
    aim_at_v_layer(start, owner, parabola, x);
    const Floats x0_per_depth = select(half == 1, Floats{-1.F}, Floats{1.F}) * search().geometry(layer).dxdy;
    const Floats depth = select(half == gather_nearby(parabolas.half, parabola), Floats{fibre_length}, Floats{0.F});
    const Floats at_seam = fma(x0_per_depth, -stereo_seam, x);
    const Floats at_end = fma(x0_per_depth, depth, x);
    const auto [begin, end] =
        windows<XAxis>(hits.bin_begin, 2 * layer + half, min(at_seam, at_end), max(at_seam, at_end));
    const Mask is_open = gather_nearby(parabolas.score, parabola) > settled_chi2 &&
                         gather_nearby(parabolas.x_hits, parabola) >= (start == middle_u ? 0 : second_search_x_hits);
    return {begin, select(is_open, end, begin)};
  }

  WINNOW_DEVICE void aim_at_v_layer(int start, Lanes owner, Ints parabola, Floats seam_x0) const {
    const ScifiGeometry::Layer& v_layer = search().geometry(stereo_layer(start + 1));
    constexpr float probe = 100 * mm;
    const YTrack at_seam = y_track_through(start, parabola, seam_x0);
    const Floats scale =
        (y_track_through(start, parabola, seam_x0 + probe).path.x0_in(v_layer) - at_seam.path.x0_in(v_layer)) *
        (1 / probe);
    owner.store(searches.seam_x0, seam_x0);
    owner.store(searches.partner_scale, scale);
    owner.store(searches.partner_x0, at_seam.path.x0_in(v_layer) - scale * seam_x0);
    owner.store(searches.partner_half_window, window_sigmas * sqrt(predict_stereo(start, start + 1, at_seam).variance));
  }

  WINNOW_DEVICE void look_for_v_hit(int start, Lanes pair) {
    const int layer = stereo_layer(start + 1);
    const Ints owner = pair.load_or_first(pairs.owner);
    const Floats x0 = gather(hits.x0, pair.load_or_first(pairs.hit[0]));
    const Floats expected =
        fma(gather_nearby(searches.partner_scale, owner), x0, gather_nearby(searches.partner_x0, owner));
    const Floats half_window = gather_nearby(searches.partner_half_window, owner);
    const Ints hit = search().nearest(2 * layer + (owner & 1), expected, half_window, pair.active()).hit;
    const Mask is_found = hit != none || search().count_dead(layer, hit, owner & 1, expected) != 0;
    // In the seam the v hit may be in either half, which the next step looks into.
    const Mask is_in_seam =
        abs(x0 - gather_nearby(searches.seam_x0, owner)) < stereo_seam * abs(search().geometry(layer).dxdy);
    pair.store(pairs.prospect,
               select(is_in_seam, Ints{+lies_in_seam}, select(is_found, Ints{+has_v_hit}, Ints{+hopeless})));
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
    const Ints pair = survivor.load_or_first(pairs.survivor);
    const Ints parabola = gather(pairs.owner, pair) >> 1;
    const Ints first = gather(pairs.hit[0], pair);
    const Ints max_missing =
        min(gather_nearby(parabolas.x_hits, parabola) + (stereo_layers - min_hits), stereo_layers - min_stereo_hits);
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
    for_lanes_in(
        alive && score < max_y_chi2,
        [&](int claimed, float its_score, int claimant) { claim(parabolas.claim[claimed], its_score, claimant); },
        parabola, score, survivor.index());
  }
};

}  // namespace winnow
