// A piece that ends below the last plane looks for the first hit of another piece in the next. The two are one track
// if their lines meet between those planes at a small angle. The daughters of an interaction mostly have a larger one.
#include "device/velo/join_velo_tracks.h"

#include "device/kernel/kernel.h"
#include "device/primitives/claim.h"
#include "device/velo/velo_search.h"

namespace winnow {
namespace {

/// The lines of the pieces go through hits that are this many apart.
constexpr int lever_hits = 2;
/// A track with a large kink is soft, and scatters by this share of it elsewhere too.
constexpr float kink_error = 0.1F;

struct VeloTrackJoiner : Kernel<JoinVeloTracks> {
  WINNOW_DEVICE Outcome run() const {
    if (!starts.resize(hits.size()) || !joins.resize(pieces.size())) return Outcome::overflow;
    team.once([&] { set_beam(joined_velo_candidates, beam_of(pieces)); });
    team.for_each_lanes(hits.size(), [&](Lanes hit) { hit.store(starts.track, none); });
    team.for_each(pieces.size(), [&](int piece) {
      starts.track[pieces.hit[0][piece]] = piece;
      joins.claim[piece] = no_claim;
    });
    team.for_each_lanes(pieces.size(), [&](Lanes piece) { find_upper_piece(piece); });
    team.for_each(pieces.size(), [&](int piece) {
      const int upper = joins.upper[piece];
      // Of three pieces, the lower two are joined.
      if (upper != none && (winner(joins.claim[upper]) != piece || winner(joins.claim[piece]) != none))
        joins.upper[piece] = none;
    });
    const auto is_kept = [&](int piece) {
      const int lower = winner(joins.claim[piece]);
      return lower == none || joins.upper[lower] != piece;
    };
    if (!joined_velo_candidates.resize(team.compact(pieces.size(), is_kept, joins.kept))) return Outcome::overflow;
    team.for_each_lanes(joined_velo_candidates.size(), [&](Lanes track) { write(track); });
    return Outcome::done;
  }

  WINNOW_DEVICE void find_upper_piece(Lanes row) const {
    const Ints piece = min(row.index(), Ints{row.end - 1});
    const Ints last = gather(pieces.hit_count, piece) - 1;
    VeloLine lower = line_through(points_of(hits, hit_of(pieces, piece, last - lever_hits)),
                                  points_of(hits, hit_of(pieces, piece, last)));
    // This line goes on from its upper hit.
    lower.inverse_lever = -lower.inverse_lever;
    const Ints plane = plane_of(hits, hit_of(pieces, piece, last)) + 1;
    // The χ² of a hit is 1 after the largest kink.
    const VeloSearch search(hits, *velo_geometry, *beamline,
                            {sqrt(max_miss_chi2) * hit_error, kink_per_slope, least_kink});
    const Ints hit = search.nearest_hit(min(plane, velo_planes - 1), lower, 1, row.active() && plane < velo_planes).hit;
    const Ints upper = select(hit != none, gather(starts.track, max(hit, 0)), Ints{none});
    row.store(joins.upper, upper);
    if (!any(upper != none)) return;

    const Ints other = max(upper, 0);
    const VeloLine line =
        line_through(points_of(hits, hit_of(pieces, other, lever_hits)), points_of(hits, hit_of(pieces, other, 0)));
    const Floats kink_x = line.tx - lower.tx;
    const Floats kink_y = line.ty - lower.ty;
    const Floats kink2 = fma(kink_x, kink_x, kink_y * kink_y);
    const Floats max_kink2 = fma(square(lower.tx) + square(lower.ty), square(kink_per_slope), square(least_kink));
    const Floats gap = line.z - lower.z;
    const Floats dx = line.x - fma(lower.tx, gap, lower.x);
    const Floats dy = line.y - fma(lower.ty, gap, lower.y);
    const Floats behind_kink = clamp(fma(dx, kink_x, dy * kink_y) / kink2, Floats{0.F}, gap);
    const Floats miss2 = square(fma(kink_x, -behind_kink, dx)) + square(fma(kink_y, -behind_kink, dy));
    // Each line's error grows with its distance from the kink.
    const Floats variance = 2 * square(hit_error) * (1.F + square(gap * max(line.inverse_lever, lower.inverse_lever))) +
                            kink2 * square(kink_error * gap);
    const Floats chi2 = miss2 / variance;
    claim_in_lanes(upper != none && kink2 < max_kink2 && chi2 < max_miss_chi2, joins.claim, upper, chi2, piece);
  }

  WINNOW_DEVICE void write(Lanes track) const {
    const Ints lower = track.load_or_first(joins.kept);
    const Ints upper = gather_nearby(joins.upper, lower);
    const Ints lower_count = gather_nearby(pieces.hit_count, lower);
    const Ints count = lower_count + select(upper != none, gather(pieces.hit_count, max(upper, 0)), Ints{0});
    track.store(joined_velo_candidates.hit_count, count);
    track.store(joined_velo_candidates.dead_planes, 0);
    for (int index = 0, longest = highest(count); index < velo_planes; ++index) {
      const Mask is_upper = index >= lower_count && upper != none;
      track.store(joined_velo_candidates.hit[index], index < longest
                                                         ? hit_of(pieces, select(is_upper, upper, lower),
                                                                  select(is_upper, index - lower_count, Ints{index}))
                                                         : Ints{none});
    }
  }
};

}  // namespace

void JoinVeloTracks::launch(const Launch& where) const { launch_kernel<VeloTrackJoiner>(*this, where); }

}  // namespace winnow
