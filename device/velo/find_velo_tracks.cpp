// There is no field in the Velo, so tracks are straight, and those from the beam keep their azimuth. Hits are sorted
// by azimuth, and so the lanes of a vector look at nearly the same few hits: each hit is tried in all lanes at once.
#include "device/velo/find_velo_tracks.h"

#include "device/kernel/kernel.h"
#include "device/primitives/bins.h"
#include "device/primitives/claim.h"
#include "device/velo/turn.h"

namespace winnow {
namespace {

using TurnAxis = VeloHits::TurnAxis;

constexpr int seed_length = 3;
/// What a seed pays in its score for a pair of hits at the edge of the window: most tracks come from the beam.
constexpr float score_at_window_edge = 12;

struct Point {
  Floats x;
  Floats y;
  Floats z;
};

/// The line through two hits, from the later one.
struct Line {
  Point from;
  Floats tx;
  Floats ty;
  Floats lever;
};

struct Match {
  Ints hit;
  Floats chi2;
};

struct VeloTrackFinder : Kernel<FindVeloTracks> {
  WINNOW_DEVICE Outcome run() const {
    if (!chains.resize(hits.size())) return Outcome::overflow;
    team.for_each(hits.size(), [&](int hit) {
      chains.length[hit] = 0;
      chains.is_end[hit] = 0;
      chains.claim[hit] = no_claim;
      chains.outer_claim[hit] = no_claim;
    });
    for (int plane = velo_planes - seed_length; plane >= 0; --plane) {
      extend_chains_into(plane);
      seed_chains_ending_in(plane);
    }
    return collect_tracks();
  }

  /// Each chain claims the nearest hit, and each hit goes to the chain that fits it best.
  WINNOW_DEVICE void extend_chains_into(int plane) const {
    const int first = first_hit_of(plane + 1);
    const int end = first_hit_of(min(plane + 2 + max_missed_planes, velo_planes));
    const int seekers = list_seekers(first, end, [&](Lanes hit) { return hit.load(chains.is_end) != 0; });

    team.for_each_lanes(seekers, [&](Lanes seeker) {
      const Ints hit = seeker.load(chains.seeker) + first;
      const Mask active = seeker.active();
      const Ints end_hit = select(active, hit, Ints{first + chains.seeker[seeker.first]});
      const Line line{point(end_hit), gather(chains.tx, end_hit), gather(chains.ty, end_hit),
                      gather(chains.lever, end_hit)};
      const Match match = nearest_free_hit(plane, line, active);
      seeker.store(chains.inner_choice, match.hit);
      for_lanes_in(
          match.hit != none, [&](int chosen, float chi2, int chain) { claim(chains.claim[chosen], chi2, chain); },
          match.hit, match.chi2, hit);
    });

    team.for_each(seekers, [&](int seeker) {
      const int hit = first + chains.seeker[seeker];
      const int chosen = chains.inner_choice[seeker];
      if (chosen != none && winner(chains.claim[chosen]) == hit) append(hit, chosen);
    });
  }

  /// Each free hit of the next plane claims the best free pair around it, and becomes a seed if it wins both.
  WINNOW_DEVICE void seed_chains_ending_in(int plane) const {
    const int first = first_hit_of(plane + 1);
    const int seekers =
        list_seekers(first, first_hit_of(plane + 2), [&](Lanes hit) { return hit.load(chains.length) == 0; });

    team.for_each_lanes(seekers, [&](Lanes seeker) {
      const Ints hit = seeker.load(chains.seeker) + first;
      const Point middle = point(hit);
      const Floats turn = gather(hits.turn, hit);
      Floats best_score = infinity;
      Ints best_outer = none;
      Ints best_inner = none;
      for_free_hits_near(plane + 2, turn, seed_window, seeker.active(), [&](int outer, Mask is_near, Floats apart) {
        if (!any(is_near)) return;
        const Floats lever = hits.z[outer] - middle.z;
        const Line line{middle, (hits.x[outer] - middle.x) / lever, (hits.y[outer] - middle.y) / lever, lever};
        const Match match = nearest_free_hit(plane, line, is_near);
        const Floats score = match.chi2 + apart * (score_at_window_edge / seed_window);
        const Mask is_better = match.hit != none && score < best_score;
        best_score = select(is_better, score, best_score);
        best_outer = select(is_better, Ints{outer}, best_outer);
        best_inner = select(is_better, match.hit, best_inner);
      });

      seeker.store(chains.outer_choice, best_outer);
      seeker.store(chains.inner_choice, best_inner);
      const auto claim_both = [&](int middle_hit, int outer, int inner, float score) {
        chains.seed_score[middle_hit] = score;
        claim(chains.outer_claim[outer], score, middle_hit);
        claim(chains.claim[inner], score, middle_hit);
      };
      for_lanes_in(best_inner != none, claim_both, hit, best_outer, best_inner, best_score);
    });

    team.for_each(seekers, [&](int seeker) {
      const int hit = first + chains.seeker[seeker];
      const int outer = chains.outer_choice[seeker];
      const int inner = chains.inner_choice[seeker];
      if (inner == none || winner(chains.outer_claim[outer]) != hit || winner(chains.claim[inner]) != hit) return;
      chains.length[outer] = 1;
      chains.previous[outer] = none;
      append(outer, hit);
      append(hit, inner);
    });
  }

  WINNOW_DEVICE Outcome collect_tracks() const {
    const auto is_track = [&](int hit) {
      if (chains.is_end[hit] == 0) return false;
      return chains.length[hit] > seed_length || chains.seed_score[chains.previous[hit]] < max_triplet_score;
    };
    const int track_count = team.compact(hits.size(), is_track, chains.seeker);
    if (!velo_tracks.resize(track_count)) return Outcome::overflow;

    team.for_each_lanes(track_count, [&](Lanes track) {
      for (int index = 0; index < velo_planes; ++index) track.store(velo_tracks.hit[index], none);
    });
    team.for_each(track_count, [&](int track) {
      int count = 0;
      for (int hit = chains.seeker[track]; hit != none; hit = chains.previous[hit]) {
        velo_tracks.hit[count++][track] = hit;
      }
      velo_tracks.hit_count[track] = count;
    });
    return Outcome::done;
  }

  WINNOW_DEVICE void append(int end, int hit) const {
    const float lever = hits.z[end] - hits.z[hit];
    chains.is_end[end] = 0;
    chains.is_end[hit] = 1;
    chains.previous[hit] = end;
    chains.length[hit] = chains.length[end] + 1;
    chains.tx[hit] = (hits.x[end] - hits.x[hit]) / lever;
    chains.ty[hit] = (hits.y[end] - hits.y[hit]) / lever;
    chains.lever[hit] = lever;
  }

  /// The free hit of a plane that is nearest to each line, if it is near enough.
  WINNOW_DEVICE Match nearest_free_hit(int plane, const Line& line, Mask active) const {
    const float plane_z = (conditions.velo.module_z[2 * plane] + conditions.velo.module_z[2 * plane + 1]) / 2;
    const Floats plane_dz = plane_z - line.from.z;
    const Floats x = fma(line.tx, plane_dz, line.from.x) - conditions.beamline.x;
    const Floats y = fma(line.ty, plane_dz, line.from.y) - conditions.beamline.y;
    const Floats reach = min(sqrt(max_chi2 * variance(line, plane_dz) / fma(x, x, y * y)), largest_reach);

    Ints nearest = none;
    Floats least_distance2 = infinity;
    Floats nearest_dz = 0.F;
    for_free_hits_near(plane, turn_of(x, y), reach, active, [&](int hit, Mask is_near, Floats /*apart*/) {
      const Floats dz = hits.z[hit] - line.from.z;
      const Floats dx = fma(line.tx, dz, line.from.x - hits.x[hit]);
      const Floats dy = fma(line.ty, dz, line.from.y - hits.y[hit]);
      const Floats distance2 = fma(dx, dx, dy * dy);
      const Mask is_nearer = is_near && distance2 < least_distance2;
      nearest = select(is_nearer, Ints{hit}, nearest);
      nearest_dz = select(is_nearer, dz, nearest_dz);
      least_distance2 = select(is_nearer, distance2, least_distance2);
    });
    const Floats chi2 = least_distance2 / variance(line, nearest_dz);
    return {select(chi2 < max_chi2, nearest, Ints{none}), chi2};
  }

  /// In turns. A line that passes near the beam has no azimuth to speak of, but no hit to find there either.
  static constexpr float largest_reach = 0.1F;

  /// Of a hit's x or y about the line, at a distance `dz`: the errors of three hits, and one kink.
  WINNOW_DEVICE Floats variance(const Line& line, Floats dz) const {
    const Floats ratio = abs(dz) / line.lever;
    const Floats kink2 = fma(fma(line.tx, line.tx, line.ty * line.ty), square(kink_per_slope), square(least_kink));
    return fma(kink2, dz * dz, 2 * square(hit_error) * fma(ratio, ratio + 1.F, 1.F));
  }

  /// Calls `visit(hit, is_near, apart)` for at least the free hits of a plane that lie within `reach` of `turn`.
  template <class Visit>
  WINNOW_DEVICE void for_free_hits_near(int plane, Floats turn, Floats reach, Mask active, Visit&& visit) const {
    constexpr float rounding_margin = 1e-5F;
    const float low = lowest(select(active, turn - reach, Floats{infinity})) - rounding_margin;
    const float high = highest(select(active, turn + reach, Floats{-infinity})) + rounding_margin;
    // A window that passes either end of the axis goes on at the other.
    for (int lap = low < 0 ? -1 : 0; lap <= (high > full_turn ? 1 : 0); ++lap) {
      const float shift = to_float(lap) * full_turn;
      const Floats centre = turn - shift;
      const auto [begin, end] = window<TurnAxis>(hits.bin_begin, plane, low - shift, high - shift);
      for (int hit = begin; hit < end; ++hit) {
        if (chains.length[hit] != 0) continue;
        const Floats apart = abs(hits.turn[hit] - centre);
        visit(hit, active && apart < reach, apart);
      }
    }
  }

  /// Lists the hits from `first` to `end` that are `wanted`, counted from `first`, and returns their number.
  template <class Wanted>
  WINNOW_DEVICE int list_seekers(int first, int end, Wanted&& wanted) const {
    const auto keep = [&](Lanes item) { return wanted(Lanes{first + item.first, end}); };
    return team.compact_lanes(end - first, keep, chains.seeker);
  }

  WINNOW_DEVICE int first_hit_of(int plane) const { return hits.bin_begin[plane * TurnAxis::bins]; }

  WINNOW_DEVICE Point point(Ints hit) const { return {gather(hits.x, hit), gather(hits.y, hit), gather(hits.z, hit)}; }
};

}  // namespace

void FindVeloTracks::launch(const Launch& where) const { launch_kernel<VeloTrackFinder>(*this, where); }

}  // namespace winnow
