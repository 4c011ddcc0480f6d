#include "device/ut/find_ut_hits.h"

#include "device/kernel/kernel.h"
#include "device/primitives/loops.h"
#include "device/ut/ut_search.h"

namespace winnow {
namespace {

struct QueriedTracks : Kernel<FindUtHits> {
  WINNOW_DEVICE int track_count() const { return queries.size(); }
  WINNOW_DEVICE UtMatches& answers() const { return ut_answers; }

  WINNOW_DEVICE Outcome count_uses() {
    if (!uses.resize(hits.size())) return Outcome::overflow;
    fill(team, uses.size(), uses.tracks, 0);
    team.for_each(taken_by.size(), [&](int track) {
      for (int layer = 0; layer < ut_layers; ++layer) {
        if (const int hit = taken_by.ut_hit[layer][track]; hit != none) atomic_add(uses.tracks[hit], 1);
      }
    });
    return Outcome::done;
  }

  WINNOW_DEVICE UtPath path_of(Ints query) const {
    return {.x = gather_nearby(queries.x, query),
            .tx = gather_nearby(queries.tx, query),
            .curvature = gather_nearby(queries.curvature, query),
            .y = gather_nearby(queries.y, query),
            .ty = gather_nearby(queries.ty, query),
            .shift_slope = gather_nearby(queries.slope_per_shift, query),
            .shift_curvature = 0.F,
            .max_shift = shift_sigmas * sqrt(gather_nearby(queries.shift_variance, query)),
            .y_variance = gather_nearby(queries.y_variance, query)};
  }

  WINNOW_DEVICE UtErrors errors_of(Ints query, Floats shift) const {
    return {magnet_model->ut.hit_width.variance(gather_nearby(queries.signed_inverse_p, query)) +
                square(ut_alignment_error),
            gather_nearby(queries.slope_variance, query), gather_nearby(queries.y_variance, query),
            square(shift) / gather_nearby(queries.shift_variance, query)};
  }

  WINNOW_DEVICE Mask may_start(Lanes hit) const { return hit.load(uses.tracks) == 0; }
};

struct UtHitFinder : UtSearch<QueriedTracks> {
  static void list_phases(Phases<UtHitFinder>& phases) {
    phases.over_events<&UtHitFinder::count_uses>();
    list_search_phases(phases);
    phases.over_events<&UtHitFinder::count_taken_hits>();
  }

  WINNOW_DEVICE Outcome count_taken_hits() {
    team.for_each(ut_answers.size(), [&](int query) {
      int count = 0;
      for (int layer = 0; layer < ut_layers; ++layer) {
        const int hit = ut_answers.hit[layer][query];
        count += hit != none && uses.tracks[hit] != 0 ? 1 : 0;
      }
      ut_answers.taken_hits[query] = count;
    });
    return Outcome::done;
  }
};

}  // namespace

void FindUtHits::launch(const Launch& where) const { launch_kernel<UtHitFinder>(*this, where); }

}  // namespace winnow
