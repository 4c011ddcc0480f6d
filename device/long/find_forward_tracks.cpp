// A Velo track and one SciFi hit fix the momentum, and with it the whole path. So each hit in the window that the
// UT's momentum allows is a seed, and all else is a look-up near a prediction. The steps go from cheap to costly, and
// the survivors of each are compacted, so that the next has full lanes.
#include "device/long/find_forward_tracks.h"

#include "device/kernel/kernel.h"
#include "device/primitives/claim.h"
#include "device/primitives/loops.h"
#include "device/tracking/crowding.h"
#include "device/tracking/scifi_search.h"
#include "device/tracking/seed_errors.h"
#include "device/tracking/seed_path.h"

namespace winnow {
namespace {

using XAxis = ScifiHits::XAxis;

enum StateColumn { state_x, state_y, state_tx, state_ty, state_qop, state_columns };

/// The hits of one candidate in each lane, and its χ² so far.
struct Hits {
  std::array<Ints, scifi_layers> hit;
  Floats chi2;
};

struct ForwardFinder : Kernel<FindForwardTracks> {
  static void list_phases(Phases<ForwardFinder>& phases) {
    const auto search_from = [&](StartStation station) {
      phases.over_rows<&ForwardFinder::searches, &ForwardFinder::open_windows, TeamShape{.registers = 128}>(station);
      phases.over_events<&ForwardFinder::list_seeds>();
      phases.over_rows<&ForwardFinder::seeds, &ForwardFinder::find_partners>(station);
      phases.over_events<&ForwardFinder::list_candidates>();
      phases.over_rows<&ForwardFinder::candidates, &ForwardFinder::collect_x_hits>(station);
      phases.over_events<&ForwardFinder::list_complete_candidates>();
      phases.over_rows<&ForwardFinder::candidates, &ForwardFinder::fit_candidates, TeamShape{.registers = 96}>();
      phases.over_events<&ForwardFinder::keep_best_candidates>();
    };
    phases.over_events<&ForwardFinder::clear_results>();
    search_from(StartStation::last);
    search_from(StartStation::first);
    phases.over_events<&ForwardFinder::keep_tracks_with_own_hits>();
  }

  WINNOW_DEVICE Outcome clear_results() {
    if (!best.resize(upstream.size()) || !searches.resize(2 * upstream.size()) || !claims.resize(hits.size())) {
      return Outcome::overflow;
    }
    team.for_each(best.size(), [&](int track) { best.score[track] = best.chi2[track] = infinity; });
    return Outcome::done;
  }

  WINNOW_DEVICE Outcome list_seeds() {
    return overflow_unless(seeds.resize(team.list_windows(searches.size(), searches.first_hit, searches.end_hit,
                                                          seeds.capacity(), seeds.search, seeds.hit)));
  }

  WINNOW_DEVICE Outcome list_candidates() {
    const auto has_partner = [&](Lanes seed) { return seed.load(seeds.partner) != none; };
    return overflow_unless(candidates.resize(team.compact_lanes(seeds.size(), has_partner, seeds.paired)));
  }

  /// Drops the candidates without enough x hits. From here on `candidates` has a row for each of the others.
  WINNOW_DEVICE Outcome list_complete_candidates() {
    fill(team, best.size(), best.claim, no_claim);
    const auto has_x_hits = [&](Lanes candidate) { return candidate.load(candidates.search) != none; };
    return overflow_unless(candidates.resize(team.compact_lanes(candidates.size(), has_x_hits, candidates.complete)));
  }

  WINNOW_DEVICE Outcome keep_best_candidates() {
    team.for_each(best.size(), [&](int track) { keep_if_better(track, winner(best.claim[track])); });
    return Outcome::done;
  }

  /// Finds each search's seed hits, and the line that leads from a seed to its partner in the same station.
  WINNOW_DEVICE void open_windows(StartStation station, Lanes search) {
    const Ints track = select(search.active(), search.index() >> 1, Ints{0});
    const Ints half = search.index() & 1;
    const ExitLine line = exit_line(exits, gather_nearby(upstream.velo_exit, track));
    const Floats signed_inverse_p = ut_signed_inverse_p(track);
    const Floats spread = momentum_sigmas * sqrt(ut_inverse_p_variance(signed_inverse_p));
    const Floats max_inverse_p = GeV / min_p_among(hits.size(), crowded_hits, min_p);
    const int layer = x_layer(x_index(station, 0));
    const ScifiGeometry::Layer& partner = geometry(x_layer(x_index(station, 1)));
    const float gap = partner.z - geometry(layer).z;

    // One end of the window after the other, which spares a GPU registers.
    Floats low = 0.F;
    Floats high = 0.F;
    Floats at_low = 0.F;
    Floats at_high = 0.F;
    Floats y = 0.F;
    WINNOW_NO_UNROLL
    for (int side = 1; side >= -1; side -= 2) {
      const Floats inverse_p = clamp(fma(spread, to_float(side), signed_inverse_p), -max_inverse_p, max_inverse_p);
      const ScifiPath path = path_for(line, inverse_p);
      high = low;
      at_high = at_low;
      low = path.x0_in(geometry(layer));
      at_low = fma(slope_by_ut(track, line, inverse_p), gap, path.x0_in(partner));
      y = path.y;
    }
    const auto [begin, end] = windows<XAxis>(hits.bin_begin, 2 * layer + half, low, high);
    const Floats depth_in_half = select(half == 1, y, -y);
    const Mask is_open = depth_in_half > -sqrt(model().y_width.variance(signed_inverse_p)) &&
                         gather_nearby(best.chi2, track) > settled_chi2;
    search.store(searches.first_hit, begin);
    search.store(searches.end_hit, select(is_open, end, begin));

    const Floats scale = (at_high - at_low) / (high - low);
    const Floats variance =
        fma(square(ut_slope_sigmas * gap), slope_variance(signed_inverse_p), 2 * scifi().stiff_hit_variance());
    search.store(searches.partner_x0, at_low - scale * low);
    search.store(searches.partner_scale, scale);
    search.store(searches.partner_half_window, partner_sigmas * sqrt(variance));
  }

  WINNOW_DEVICE void find_partners(StartStation station, Lanes seed) {
    const Ints search = seed.load(seeds.search);
    const Floats x = gather(hits.x0, seed.load_or_first(seeds.hit));
    const Floats expected =
        fma(gather_nearby(searches.partner_scale, search), x, gather_nearby(searches.partner_x0, search));
    const Ints zone = 2 * x_layer(x_index(station, 1)) + (search & 1);
    const Ints partner =
        scifi().nearest(zone, expected, gather_nearby(searches.partner_half_window, search), seed.active()).hit;
    seed.store(seeds.partner, partner);
  }

  /// Goes across the SciFi, and refits a straight correction to the path after each hit.
  WINNOW_DEVICE void collect_x_hits(StartStation station, Lanes candidate) {
    const Ints seed = candidate.load_or_first(seeds.paired);
    const Ints search = gather(seeds.search, seed);
    const std::array<Ints, 2> pair{gather(seeds.hit, seed), gather(seeds.partner, seed)};
    const ExitLine line = exit_line(exits, gather_nearby(upstream.velo_exit, search >> 1));
    const Floats offset = offset_through(line, geometry(x_layer(x_index(station, 0))), gather(hits.x0, pair[0]));
    const ScifiPath path(model(), line, offset);
    const Floats scattering = square(model().hit_width.scattering * path.signed_inverse_p);

    // The UT has seen how the track scattered, which is a prior on the slope beyond that which comes with a shift.
    const float slope_per_shift = model().slope[0];
    const Floats prior_weight =
        scifi().stiff_hit_variance() / (square(ut_slope_sigmas) * slope_variance(path.signed_inverse_p));
    Floats sum_1 = prior_weight * square(slope_per_shift);
    Floats sum_t = prior_weight * -slope_per_shift;
    Floats sum_tt = prior_weight;
    Floats sum_tr = prior_weight * slope_by_ut(search >> 1, line, path.signed_inverse_p);
    Floats sum_r = sum_tr * -slope_per_shift;
    Floats count = 0.F;
    // The correction at `t`, and its variance in units of a hit's.
    const auto correction = [&](float t) {
      const Floats inverse = 1.F / (sum_1 * sum_tt - square(sum_t));
      const Floats of_sum_r = (sum_tt - t * sum_t) * inverse;
      const Floats of_sum_tr = (t * sum_1 - sum_t) * inverse;
      return std::array<Floats, 2>{fma(of_sum_r, sum_r, of_sum_tr * sum_tr), fma(of_sum_tr, t, of_sum_r)};
    };

    Mask alive = candidate.active();
    Ints needed = min_x_hits;
    for (int step = 0; step < x_layers; ++step) {
      const int layer = x_layer(x_index(station, step));
      const float t = geometry(layer).z - model().z_reference;
      const Floats expected = path.x0_in(geometry(layer));
      Nearest found;
      if (step < 2) {
        found.hit = step == 0 ? pair[0] : pair[1];
        found.residual = gather(hits.x0, found.hit) - expected;
      } else {
        const auto [shift, leverage] = correction(t);
        const Floats variance = fma(leverage + 1.F, scifi().stiff_hit_variance(), 2.F * scattering);
        found = scifi().nearest(2 * layer + (search & 1), expected + shift, window_sigmas * sqrt(variance), alive);
        found.residual += shift;
        needed -= scifi().count_dead(layer, found.hit, search & 1, expected + shift);
      }
      const Floats weight = select(found.hit != none, Floats{1.F}, Floats{0.F});
      count += weight;
      sum_1 += weight;
      sum_t += weight * t;
      sum_tt += weight * (t * t);
      sum_r += weight * found.residual;
      sum_tr += weight * t * found.residual;
      candidate.store(candidates.x_hit[x_index(station, step)], found.hit);
      alive = alive && count >= to_float(max(needed, +min_live_hits) - (x_layers - 1 - step));
      if (!any(alive)) return candidate.store(candidates.search, none);
    }
    candidate.store(candidates.search, select(alive, search, Ints{none}));
    candidate.store(candidates.offset, offset + correction(0.F)[0]);
  }

  /// Fits x, adds the stereo hits, fits y, compares with the Velo and the UT, and claims the upstream track.
  WINNOW_DEVICE void fit_candidates(Lanes row) {
    const Ints candidate = row.load_or_first(candidates.complete);
    const Ints track = gather(candidates.search, candidate) >> 1;
    const ExitLine line = exit_line(exits, gather_nearby(upstream.velo_exit, track));
    const ScifiPath expected(model(), line, gather(candidates.offset, candidate));

    Hits found{.chi2 = 0.F};
    ScifiPath path = expected;
    found.chi2 = scifi().fit_x(path, model().hit_width.variance(path.signed_inverse_p), [&](int index) {
      return found.hit[x_layer(index)] = gather(candidates.x_hit[index], candidate);
    });
    fit_y(path, found);

    const Floats slope_residual = path.tx - expected.tx;
    const Floats signed_inverse_p =
        expected.signed_inverse_p * (1.F + (path.x - expected.x) / offset_of(line, expected)) +
        model().bend_per_slope * slope_residual;
    Ints hit_count = 0;
    WINNOW_UNROLL
    for (int layer = 0; layer < scifi_layers; ++layer) {
      hit_count += count_of(found.hit[layer]);
      row.store(candidates.hit[layer], found.hit[layer]);
    }
    Ints dead = 0;
    if (has_dead_cells(hits)) {
      WINNOW_UNROLL
      for (int layer = 0; layer < scifi_layers; ++layer) dead += scifi().count_dead(layer, found.hit[layer], path);
    }
    const Mask has_enough_hits = hit_count >= max(min_hits - dead, 2 * min_live_hits + 1);
    const Floats chi2 = fma(to_float(dead), dead_layer_chi2, found.chi2) +
                        match_chi2(track, line, expected.signed_inverse_p, slope_residual) +
                        missing_hit_chi2 * to_float(scifi_layers - hit_count - dead);
    // Wide errors make any χ² small, so candidates are compared by likelihood.
    const Floats score =
        chi2 + log(model().y_width.variance(signed_inverse_p) * model().slope_width.variance(signed_inverse_p));

    const Floats t = geometry(scifi_layers - 1).z - model().z_reference;
    row.store(candidates.chi2, chi2);
    row.store(candidates.score, score);
    row.store(candidates.state[state_x], path.x_at(t));
    row.store(candidates.state[state_y], path.y_at(t));
    row.store(candidates.state[state_tx], path.tx_at(t));
    row.store(candidates.state[state_ty], path.ty);
    row.store(candidates.state[state_qop], qop_of(signed_inverse_p, *magnet_model, *polarity));
    claim_in_lanes(row.active() && has_enough_hits && chi2 < max_chi2 && abs(signed_inverse_p) > 0.F, best.claim, track,
                   score, row.index());
  }

  /// The Velo gives y only roughly. So the nearest stereo hits first vote on it, and then are taken again.
  WINNOW_DEVICE void fit_y(ScifiPath& path, Hits& found) const {
    const Floats y_variance = model().y_width.variance(path.signed_inverse_p);
    const Floats ty_variance = model().y_slope_width.variance(path.signed_inverse_p);
    const Floats variance = 2.F * scifi().hit_variance(path.signed_inverse_p);
    const auto t_of = [&](int index) { return geometry(stereo_layer(index)).z - model().z_reference; };
    // What a shift of 1 mm in y does to a layer's x0.
    const auto effect = [&](int index) {
      return -geometry(stereo_layer(index)).dxdy * fma(model().y_slope_per_y, t_of(index), 1.F);
    };
    const Floats tight_variance = fma(ty_variance, square(t_of(0) * effect(0)), 2.F * variance);

    std::array<Floats, stereo_layers> shift;
    WINNOW_UNROLL
    for (int index = 0; index < stereo_layers; ++index) {
      const Floats half_window = window_sigmas * sqrt(fma(y_variance, square(effect(index)), variance));
      const Nearest first = scifi().nearest_stereo(stereo_layer(index), path, y_variance, 0.F, half_window, true);
      shift[index] = select(first.hit != none, first.residual / effect(index), Floats{infinity});
    }
    const Floats agreed = consensus(shift, tight_variance / square(effect(0)), y_variance);

    // The third unknown is not used.
    LinearFit3<Floats> fit({1.F / y_variance, 1.F / ty_variance, 1.F});
    WINNOW_UNROLL
    for (int index = 0; index < stereo_layers; ++index) {
      const int layer = stereo_layer(index);
      const Nearest hit = scifi().nearest_stereo(layer, path, y_variance, agreed * effect(index),
                                                 window_sigmas * sqrt(tight_variance), true);
      found.hit[layer] = hit.hit;
      fit.add(effect(index), -geometry(layer).dxdy * t_of(index), 0.F, fma(agreed, effect(index), hit.residual),
              select(hit.hit != none, 1.F / (variance + hit.excess_variance), Floats{0.F}));
    }
    const auto [unknowns, chi2] = fit.solve();
    path.y += unknowns[0];
    path.ty += fma(model().y_slope_per_y, unknowns[0], unknowns[1]);
    found.chi2 += chi2;
  }

  /// The vote that most others lie near, or 0. An infinite vote is an abstention.
  WINNOW_DEVICE Floats consensus(const std::array<Floats, stereo_layers>& votes, Floats variance,
                                 Floats prior_variance) const {
    const Floats weight = 1.F / variance;
    Floats agreed = 0.F;
    Floats best_cost = infinity;
    WINNOW_UNROLL
    for (const Floats& vote : votes) {
      Floats cost = square(vote) / prior_variance;
      WINNOW_UNROLL
      for (const Floats& other : votes) cost += min(square(other - vote) * weight, missing_hit_chi2);
      agreed = select(cost < best_cost, vote, agreed);
      best_cost = min(cost, best_cost);
    }
    return agreed;
  }

  /// The change in dx/dz at the SciFi that comes with the scattering which the UT saw, if the track has this momentum.
  WINNOW_DEVICE Floats slope_by_ut(Ints track, const ExitLine& line, Floats signed_inverse_p) const {
    const Floats ut_offset =
        signed_inverse_p *
        EvenTerms<Floats>(line.tx, line.ty, signed_inverse_p).sum(load_aligned(magnet_model->ut.offset_per_bend));
    return magnet_model->slope_per_ut_residual * (gather_nearby(upstream.offset, track) - ut_offset);
  }

  /// How well the SciFi's momentum and slope agree with what the UT saw.
  WINNOW_DEVICE Floats match_chi2(Ints track, const ExitLine& line, Floats signed_inverse_p,
                                  Floats slope_residual) const {
    return square(ut_signed_inverse_p(track) - signed_inverse_p) / ut_inverse_p_variance(signed_inverse_p) +
           square(slope_residual - slope_by_ut(track, line, signed_inverse_p)) /
               (slope_variance(signed_inverse_p) + SeedVariances(scifi_alignment_error).tx);
  }

  /// The variance of dx/dz about `slope_by_ut`.
  WINNOW_DEVICE Floats slope_variance(Floats signed_inverse_p) const {
    return magnet_model->slope_width_given_ut.variance(signed_inverse_p) +
           square(magnet_model->slope_per_ut_residual * ut_alignment_error);
  }

  WINNOW_DEVICE Floats ut_inverse_p_variance(Floats signed_inverse_p) const {
    const PathModel& ut = magnet_model->ut;
    return ut.bend_width.variance(signed_inverse_p) + square(ut_alignment_error / ut.typical_offset);
  }

  WINNOW_DEVICE void keep_if_better(int track, int row) const {
    if (row == none || candidates.score[row] >= best.score[track]) return;
    best.score[track] = candidates.score[row];
    best.chi2[track] = candidates.chi2[row];
    for (int layer = 0; layer < scifi_layers; ++layer) best.hit[layer][track] = candidates.hit[layer][row];
    for (int column = 0; column < state_columns; ++column) best.state[column][track] = candidates.state[column][row];
  }

  /// Each hit goes to the best track that has it, and a track that loses too many is dropped.
  WINNOW_DEVICE Outcome keep_tracks_with_own_hits() {
    const auto hit_of = [&](int layer, Ints track) { return gather(best.hit[layer], track); };
    const int count = resolve_shared_hits<scifi_layers>(team, best.size(), best.score, hit_of, claims.claim,
                                                        claims.size(), max_shared_hits, best.kept);
    if (!long_tracks.resize(count)) return Outcome::overflow;

    team.for_each(long_tracks.size(), [&](int row) {
      const int track = best.kept[row];
      long_tracks.velo_track[row] = upstream.velo_track[track];
      for (int layer = 0; layer < ut_layers; ++layer) long_tracks.ut_hit[layer][row] = upstream.ut_hit[layer][track];
      for (int layer = 0; layer < scifi_layers; ++layer) long_tracks.scifi_hit[layer][row] = best.hit[layer][track];
      long_tracks.seed[row] = none;
      long_tracks.qop[row] = best.state[state_qop][track];
      long_tracks.x[row] = best.state[state_x][track];
      long_tracks.y[row] = best.state[state_y][track];
      long_tracks.z[row] = geometry(scifi_layers - 1).z;
      long_tracks.tx[row] = best.state[state_tx][track];
      long_tracks.ty[row] = best.state[state_ty][track];
    });
    return Outcome::done;
  }

  WINNOW_DEVICE ScifiPath path_for(const ExitLine& line, Floats signed_inverse_p) const {
    return {model(), line,
            signed_inverse_p *
                EvenTerms<Floats>(line.tx, line.ty, signed_inverse_p).sum(load_aligned(model().offset_per_bend))};
  }

  /// The offset of the path through a hit, to about a percent.
  WINNOW_DEVICE Floats offset_through(const ExitLine& line, const ScifiGeometry::Layer& layer, Floats x0) const {
    const Floats apart = x0 - fma(line.tx, layer.z, line.x0);
    return apart / fma(model().slope[0], layer.z - model().z_reference, 1.F);
  }

  WINNOW_DEVICE Floats offset_of(const ExitLine& line, const ScifiPath& path) const {
    return path.x - fma(line.tx, model().z_reference, line.x0);
  }

  WINNOW_DEVICE ScifiSearch scifi() const { return {hits, *magnet_model, *scifi_geometry, scifi_alignment_error}; }
  WINNOW_DEVICE Floats ut_signed_inverse_p(Ints track) const {
    return -*polarity * GeV * gather_nearby(upstream.qop, track);
  }
  WINNOW_DEVICE const PathModel& model() const { return magnet_model->scifi; }
  WINNOW_DEVICE const ScifiGeometry::Layer& geometry(int layer) const { return scifi_geometry->layer[layer]; }
};

}  // namespace

void FindForwardTracks::launch(const Launch& where) const { launch_kernel<ForwardFinder>(*this, where); }

}  // namespace winnow
