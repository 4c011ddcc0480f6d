// There is no field in the Velo, so tracks are straight, and those from the beam keep their azimuth. A sweep goes
// through the planes from high z to low z. In each it first extends the chains that it has, then seeds new ones.
// Dead sensors do not count: chains wait for the next live plane, and further seeds bridge them.
// If the tracks show that the beam is not where the conditions put it, all is done again around the right place.
#include "device/velo/find_velo_tracks.h"

#include "device/event_model/lhcb_id.h"
#include "device/kernel/kernel.h"
#include "device/primitives/claim.h"
#include "device/tracking/crowding.h"
#include "device/velo/beam_fit.h"
#include "device/velo/dead_sensors.h"
#include "device/velo/velo_search.h"

namespace winnow {
namespace {

using PseudoPhiAxis = VeloHits::PseudoPhiAxis;

constexpr int seed_length = 3;
/// What a seed pays in its score for a pair of hits at the edge of the window: most tracks come from the beam.
constexpr float score_at_window_edge = 8;
/// A steeper line leaves the sensors before its third plane, unless it crosses the beam to another track's hit.
constexpr float steepest_seed = 0.9F;

/// Azimuths about a centre within this distance of the beam are good enough, and the search is not repeated.
constexpr float max_centre_error = 0.15F * mm;

/// Across so many planes, which only dead modules allow, the usual windows hold chance hits.
constexpr int long_gap = 4;
constexpr float max_chi2_across_gap = 3;
/// A seed across such a gap must pass this near to the collisions, along the beam and across it.
constexpr float max_bridge_z = 400 * mm;
constexpr float max_bridge_distance = 3 * mm;

/// In place of a chain's next hit, and of `is_end` from then on: it has left the sensors through the hole for the beam.
constexpr int finished = -2;

/// The centre of the azimuths.
enum class Around { conditions, found_beam };

struct SweepKind {
  Around around;
  bool is_second;
};

/// The planes of a seed's hits, in rising z.
struct SeedPlanes {
  int inner;
  int middle;
  int outer;

  WINNOW_DEVICE bool has_gap() const { return outer - inner >= seed_length; }
};

struct Sweep {
  VeloHits hits;
  VeloSearch search;
  DeadSensors dead;
  float window;
  /// The second sweep is over the few hits that the first left. It can afford wide windows and seeds with a gap.
  bool is_second;
};

struct VeloTrackFinder : Kernel<FindVeloTracks> {
  /// A step works on just the few dozen free hits or chain ends of one plane.
  static constexpr int team_size = 64;

  /// Each plane waits for the one before, so a whole sweep is one phase.
  static void list_phases(Phases<VeloTrackFinder>& phases) {
    WINNOW_NO_UNROLL
    for (int pass = 0; pass < 2; ++pass) {
      const Around around = pass == 0 ? Around::conditions : Around::found_beam;
      phases.over_events<&VeloTrackFinder::sweep_planes>(SweepKind{around, false});
      phases.over_events<&VeloTrackFinder::append_tracks>(SweepKind{around, false});
      phases.over_events<&VeloTrackFinder::gather_leftovers>(around);
      phases.over_events<&VeloTrackFinder::sweep_planes>(SweepKind{around, true});
      phases.over_events<&VeloTrackFinder::append_tracks>(SweepKind{around, true});
      phases.over_events<&VeloTrackFinder::find_beam>(around);
    }
  }

  WINNOW_DEVICE bool is_skipped(Around around) const { return around == Around::found_beam && recentred.size() == 0; }

  /// Choosing between copies of the tables, not references, keeps them out of a GPU thread's memory.
  WINNOW_DEVICE VeloHits all_hits(Around around) const {
    return around == Around::found_beam ? VeloHits{recentred} : VeloHits{hits};
  }

  WINNOW_DEVICE Sweep sweep_of(SweepKind kind) const {
    const VeloHits some_hits = kind.is_second ? VeloHits{leftovers} : all_hits(kind.around);
    const Beamline beam = kind.around == Around::found_beam ? beam_of(velo_candidates) : *beamline;
    return {some_hits,
            {some_hits, *velo_geometry, beam, {hit_error, kink_per_slope, least_kink}},
            {hits, *velo_geometry},
            kind.is_second ? wide_window : beam_window / sqrt(crowding_of(hits.size(), crowded_hits)),
            kind.is_second};
  }

  WINNOW_DEVICE Outcome sweep_planes(SweepKind kind) {
    if (is_skipped(kind.around)) return Outcome::done;
    if (!chains.resize(hits.size())) return Outcome::overflow;
    const Sweep sweep = sweep_of(kind);
    team.for_each(sweep.hits.size(), [&](int hit) {
      chains.length[hit] = 0;
      chains.is_end[hit] = 0;
      chains.claim[hit] = no_claim;
      chains.middle_claim[hit] = no_claim;
      chains.outer_claim[hit] = no_claim;
    });
    for (int plane = velo_planes - seed_length; plane >= 0; --plane) {
      extend_chains_into(sweep, plane);
      const int bridged_sides = sweep.dead.exist() ? 2 : 0;
      WINNOW_NO_UNROLL
      for (int side = none; side < bridged_sides; ++side) {
        const SeedPlanes planes =
            side == none ? SeedPlanes{plane, plane + 1, plane + 2} : bridge(sweep.dead, plane, side);
        if (side != none && !open_bridge(sweep, planes, side)) continue;
        if (!pair_free_hits(sweep, planes)) return Outcome::overflow;
        complete_seeds(sweep, planes);
      }
    }
    return Outcome::done;
  }

  /// The planes of a seed that steps over the dead modules of one side. Where the sides overlap, its inner hit may be
  /// on the other.
  WINNOW_DEVICE static SeedPlanes bridge(const DeadSensors& dead, int inner, int side) {
    if ((dead.of_module(inner, 0) & dead.of_module(inner, 1)) == DeadSensors::whole_module)
      return {inner, inner + 1, inner + 2};
    const int middle = dead.next_sound_plane(inner, side);
    return {inner, middle, dead.next_sound_plane(middle, side)};
  }

  /// Tells whether these planes have seeds that were not yet sought, and if so withdraws the claims of earlier seeds.
  WINNOW_DEVICE bool open_bridge(const Sweep& sweep, SeedPlanes planes, int side) const {
    const SeedPlanes other = bridge(sweep.dead, planes.inner, 0);
    const bool is_done = side == 1 && other.middle == planes.middle && other.outer == planes.outer;
    if (!planes.has_gap() || planes.outer >= velo_planes || is_done) return false;
    const int first = sweep.search.first_hit_of(planes.inner);
    team.for_each(sweep.search.first_hit_of(planes.outer + 1) - first, [&](int index) {
      chains.claim[first + index] = chains.middle_claim[first + index] = chains.outer_claim[first + index] = no_claim;
    });
    return true;
  }

  /// The last plane in which a chain may end and still get a hit in `plane`, if it crosses every dead sensor between.
  WINNOW_DEVICE int last_plane_in_reach(const DeadSensors& dead, int plane) const {
    int last = plane + 1;
    for (int missed = 0; last < velo_planes - 1; ++last) {
      if (!dead.are_in(last) && ++missed > max_missed_planes) break;
    }
    return last;
  }

  /// The number of planes above `plane` and below a chain's last hit in which the chain crosses no dead sensor.
  WINNOW_DEVICE static Ints missed_planes(const Sweep& sweep, int plane, Ints hit, const VeloLine& line) {
    Ints missed = 0;
    for (int between = plane + 1;; ++between) {
      const Mask is_passed = hit >= sweep.search.first_hit_of(between + 1);
      if (!any(is_passed)) return missed;
      missed += one_if(is_passed && !sweep.dead.are_crossed(between, line));
    }
  }

  /// A line whose nearest hit is on another chain gets none.
  WINNOW_DEVICE VeloMatch nearest_free_hit(const Sweep& sweep, int plane, const VeloLine& line, float limit,
                                           Mask active) const {
    const auto [hit, chi2] = sweep.search.nearest_hit(plane, line, limit, active);
    return {select(gather(chains.length, max(hit, 0)) == 0, hit, Ints{none}), chi2};
  }

  /// Each chain claims the nearest hit, and each hit goes to the chain that fits it best.
  WINNOW_DEVICE void extend_chains_into(const Sweep& sweep, int plane) const {
    const int first = sweep.search.first_hit_of(plane + 1);
    const int last_plane = last_plane_in_reach(sweep.dead, plane);
    const int end = sweep.search.first_hit_of(last_plane + 1);
    const int active_hits = list_active_hits(first, end, [&](Lanes hit) { return hit.load(chains.is_end) > 0; });

    team.for_each_lanes(active_hits, [&](Lanes active_hit) {
      const Ints hit = first + active_hit.load_or_first(chains.active_hit);
      const Ints last_but_two = gather(chains.previous, gather(chains.previous, hit));
      const VeloLine line = line_through(points_of(sweep.hits, last_but_two), points_of(sweep.hits, hit));
      const Mask is_finished = sweep.search.is_in_hole(plane, line);
      Mask is_in_reach = active_hit.active() && !is_finished;
      if (last_plane > plane + 1 + max_missed_planes)
        is_in_reach = is_in_reach && missed_planes(sweep, plane, hit, line) <= max_missed_planes;
      VeloMatch match = nearest_free_hit(sweep, plane, line, max_chi2, is_in_reach);
      if (last_plane >= plane + long_gap) {
        const Mask is_far = hit >= sweep.search.first_hit_of(plane + long_gap);
        match.hit = select(is_far && match.chi2 > max_chi2_across_gap, Ints{none}, match.hit);
      }
      active_hit.store(chains.best_hit, select(is_finished, Ints{finished}, match.hit));
      claim_in_lanes(match.hit != none, chains.claim, match.hit, match.chi2, hit);
    });

    team.for_each(active_hits, [&](int active_hit) {
      const int hit = first + chains.active_hit[active_hit];
      const int chosen = chains.best_hit[active_hit];
      if (chosen >= 0 && winner(chains.claim[chosen]) == hit) append(hit, chosen);
      if (chosen == finished) chains.is_end[hit] = finished;
    });
  }

  /// Lists the pairs of a free hit in the middle plane and one in the outer. Returns false if they overflow.
  WINNOW_DEVICE bool pair_free_hits(const Sweep& sweep, SeedPlanes planes) const {
    const int first = sweep.search.first_hit_of(planes.middle);
    const int end = sweep.search.first_hit_of(planes.middle + 1);
    const int active_hits = list_active_hits(first, end, [&](Lanes hit) { return hit.load(chains.length) == 0; });
    if (!pairs.resize(active_hits * VeloPairs::per_hit)) return false;

    team.for_each_lanes(active_hits, [&](Lanes active_hit) {
      const Floats pseudo_phi = points_of(sweep.hits, first + active_hit.load(chains.active_hit)).pseudo_phi;
      const auto partners = sweep.search.nearest_in_phi<VeloPairs::per_hit>(planes.outer, pseudo_phi, sweep.window,
                                                                            chains.length, active_hit.active());
      WINNOW_UNROLL
      for (int place = 0; place < VeloPairs::per_hit; ++place)
        active_hit.store(pairs.doublet_partner[place], partners[place]);
    });

    static_assert(VeloPairs::per_hit == 4);
    const auto outer_of = [&](Ints pair) {
      return gather(pairs.doublet_partner.all(), (pair & 3) * pairs.doublet_partner.stride() + (pair >> 2));
    };
    const auto exists = [&](Lanes pair) { return outer_of(min(pair.index(), pair.end - 1)) != none; };
    static_cast<void>(pairs.resize(team.compact_lanes(pairs.size(), exists, pairs.chosen)));
    team.for_each_lanes(pairs.size(), [&](Lanes pair) {
      const Ints chosen = pair.load(pairs.chosen);
      pair.store(pairs.outer, outer_of(chosen));
      pair.store(pairs.middle, first + gather(chains.active_hit, chosen >> 2));
    });
    return true;
  }

  WINNOW_DEVICE static Mask is_from_collisions(const VeloLine& line, const Beamline& beam) {
    const Floats x = line.x - beam.x;
    const Floats y = line.y - beam.y;
    const Floats slope2 = square(line.tx) + square(line.ty);
    return abs(line.z * slope2 - (x * line.tx + y * line.ty)) < max_bridge_z * slope2 &&
           square(x * line.ty - y * line.tx) < square(max_bridge_distance) * slope2;
  }

  /// Each pair finds a third hit and claims all three. Those that win them become chains.
  WINNOW_DEVICE void complete_seeds(const Sweep& sweep, SeedPlanes planes) const {
    const int plane = planes.inner;
    team.for_each_lanes(pairs.size(), [&](Lanes pair) {
      const Ints outer = pair.load_or_first(pairs.outer);
      const Ints middle = pair.load_or_first(pairs.middle);
      const VeloPoints outer_point = points_of(sweep.hits, outer);
      const VeloPoints middle_point = points_of(sweep.hits, middle);
      const VeloLine line = line_through(outer_point, middle_point);
      const Floats delta_phi = pseudo_phi_between(outer_point.pseudo_phi, middle_point.pseudo_phi);
      Mask is_seed = pair.active() && fma(line.tx, line.tx, line.ty * line.ty) < square(steepest_seed) &&
                     !sweep.search.is_in_hole(plane, line);
      for (int between = plane + 1; planes.has_gap() && between < planes.outer; ++between) {
        if (between != planes.middle) is_seed = is_seed && sweep.dead.are_crossed(between, line);
      }
      if (planes.outer - planes.inner > long_gap) is_seed = is_seed && is_from_collisions(line, sweep.search.beam());
      VeloMatch match = nearest_free_hit(sweep, plane, line, max_seed_chi2, is_seed);

      // Where the two sides overlap, a track from the beam can slip between the modules of a plane.
      const Mask may_skip = is_seed && match.hit == none && delta_phi < beam_window;
      if (sweep.is_second && plane > 0 && any(may_skip)) {
        const VeloMatch beyond = nearest_free_hit(sweep, plane - 1, line, max_seed_chi2, may_skip);
        match = {select(may_skip, beyond.hit, match.hit), select(may_skip, beyond.chi2, match.chi2)};
      }

      const Floats score = fma(delta_phi, score_at_window_edge / sweep.window, match.chi2);
      pair.store(pairs.inner, match.hit);
      pair.store(pairs.score, score);
      const auto claim_hits = [&](int outer_hit, int middle_hit, int inner_hit, int ordered) {
        atomic_min(chains.outer_claim[outer_hit], pack_claim(ordered, middle_hit));
        atomic_min(chains.middle_claim[middle_hit], pack_claim(ordered, outer_hit));
        atomic_min(chains.claim[inner_hit], pack_claim(ordered, middle_hit));
      };
      for_lanes_in(match.hit != none, claim_hits, outer, middle, match.hit, ordered_bits(score));
    });

    team.for_each(pairs.size(), [&](int pair) {
      const int outer = pairs.outer[pair];
      const int middle = pairs.middle[pair];
      const int inner = pairs.inner[pair];
      if (inner == none || winner(chains.middle_claim[middle]) != outer ||
          winner(chains.outer_claim[outer]) != middle || winner(chains.claim[inner]) != middle) {
        return;
      }
      chains.length[outer] = 1;
      chains.previous[outer] = none;
      chains.seed_score[middle] = pairs.score[pair];
      append(outer, middle);
      append(middle, inner);
    });
  }

  WINNOW_DEVICE void append(int end, int hit) const {
    chains.is_end[end] = 0;
    chains.is_end[hit] = 1;
    chains.previous[hit] = end;
    chains.length[hit] = chains.length[end] + 1;
  }

  /// Adds the good chains to the tracks, and leaves `length` at 0 in exactly the hits that are on none of them.
  WINNOW_DEVICE Outcome append_tracks(SweepKind kind) {
    if (is_skipped(kind.around)) return Outcome::done;
    const Sweep sweep = sweep_of(kind);
    const int ends = list_active_hits(0, sweep.hits.size(), [&](Lanes hit) { return hit.load(chains.is_end) != 0; });
    const auto is_kept = [&](int index) {
      const int end = chains.active_hit[index];
      const int middle = chains.previous[end];
      if (sweep.is_second || chains.length[end] > seed_length || chains.seed_score[middle] < max_triplet_score)
        return true;
      chains.length[end] = chains.length[middle] = chains.length[chains.previous[middle]] = 0;
      return false;
    };
    const int found = team.compact(ends, is_kept, chains.best_hit);
    const int first = velo_candidates.size();
    if (!velo_candidates.resize(first + found)) return Outcome::overflow;

    team.for_each_lanes(found, [&](Lanes item) {
      const Lanes track{first + item.first, first + item.end};
      for (int index = 0; index < velo_planes; ++index) track.store(velo_candidates.hit[index], none);
      track.store(velo_candidates.dead_planes, 0);
    });
    team.for_each(found, [&](int index) {
      int count = 0;
      for (int hit = chains.active_hit[chains.best_hit[index]]; hit != none; hit = chains.previous[hit]) {
        const int row = sweep.is_second ? leftovers.id[hit] : hit;
        velo_candidates.hit[count++][first + index] = kind.around == Around::found_beam ? recentred.id[row] : row;
      }
      velo_candidates.hit_count[first + index] = count;
    });
    return Outcome::done;
  }

  /// Copies the free hits, in their order. Their `id` is their row among all hits.
  WINNOW_DEVICE Outcome gather_leftovers(Around around) {
    if (is_skipped(around)) return Outcome::done;
    const VeloHits all = all_hits(around);
    if (!leftovers.resize(hits.size())) return Outcome::overflow;
    const auto is_free = [&](Lanes hit) { return hit.load(chains.length) == 0; };
    static_cast<void>(leftovers.resize(team.compact_lanes(hits.size(), is_free, leftovers.id)));
    Column<int>& bin = chains.active_hit;
    team.for_each_lanes(leftovers.size(), [&](Lanes leftover) {
      const Ints hit = leftover.load_or_first(leftovers.id);
      const Ints plane = plane_of(hits, around == Around::found_beam ? gather(recentred.id, hit) : hit);
      leftover.store(bin, plane * PseudoPhiAxis::bins + bin_of<PseudoPhiAxis>(points_of(all, hit).pseudo_phi));
    });
    // They are in order already, and only the bins' beginnings are wanted.
    team.sort(leftovers.size(), bin, velo_planes * PseudoPhiAxis::bins, leftovers.bin_begin, chains.best_hit,
              chains.previous);
    team.for_each(leftovers.size(),
                  [&](int leftover) { leftovers.point[leftover] = all.point[leftovers.id[leftover]]; });
    return Outcome::done;
  }

  WINNOW_DEVICE Outcome find_beam(Around around) {
    if (is_skipped(around)) return Outcome::done;
    if (!lines.resize(velo_candidates.size())) return Outcome::overflow;
    const Beamline prior = *beamline;
    const BeamFit::Result found =
        BeamFit(team, hits, velo_candidates, lines, prior).fit(min_beam_shift, min_beam_tracks);
    const float shift2 = distance2_between(found.beam, prior);
    const bool has_moved = found.is_elsewhere && shift2 < square(max_beam_shift);
    if (has_moved || around == Around::conditions)
      team.once([&] { set_beam(velo_candidates, has_moved ? found.beam : prior); });
    if (around == Around::found_beam || !has_moved || shift2 < square(max_centre_error)) return Outcome::done;
    static_cast<void>(velo_candidates.resize(0));
    return recentre_hits(found.beam);
  }

  /// Copies all hits, sorted by their azimuth about `beam`. Their `id` is their row among the input.
  WINNOW_DEVICE Outcome recentre_hits(Beamline beam) const {
    if (!recentred.resize(hits.size())) return Outcome::overflow;
    const auto pseudo_phi_at = [&](const VeloHits::Point& point) {
      return pseudo_phi_of(point.x - beam.x, point.y - beam.y);
    };
    Column<int>& bin = chains.active_hit;
    Column<int>& place = chains.best_hit;
    team.for_each(hits.size(), [&](int hit) {
      const int plane = hits.id[hit] >> lhcb_id::velo_plane_shift & lhcb_id::velo_plane_mask;
      bin[hit] = plane * PseudoPhiAxis::bins + bin_of<PseudoPhiAxis>(pseudo_phi_at(load_record(hits.point[hit])));
    });
    const int fullest_bin =
        team.sort(hits.size(), bin, velo_planes * PseudoPhiAxis::bins, recentred.bin_begin, place, chains.previous);
    team.for_each(hits.size(), [&](int hit) {
      const VeloHits::Point point = load_record(hits.point[hit]);
      recentred.id[place[hit]] = hit;
      store_record(recentred.point[place[hit]], {point.x, point.y, point.z, pseudo_phi_at(point)});
    });
    return fullest_bin > max_hits_in_phi_bin ? Outcome::too_busy : Outcome::done;
  }

  /// Lists the hits from `first` to `end` that are `wanted`, counted from `first`, and returns their number.
  template <class Wanted>
  WINNOW_DEVICE int list_active_hits(int first, int end, Wanted&& wanted) const {
    const auto keep = [&](Lanes item) { return wanted(Lanes{first + item.first, end}); };
    return team.compact_lanes(end - first, keep, chains.active_hit);
  }
};

}  // namespace

void FindVeloTracks::launch(const Launch& where) const { launch_kernel<VeloTrackFinder>(*this, where); }

}  // namespace winnow
