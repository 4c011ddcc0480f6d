#include "device/ut/find_ut_hits.h"

#include "device/kernel/kernel.h"
#include "device/primitives/loops.h"
#include "device/ut/ut_search.h"

namespace winnow {
namespace {

struct UtHitFinder : Kernel<FindUtHits> {
  WINNOW_DEVICE Outcome run() const {
    if (!uses.resize(hits.size()) || !ut_answers.resize(queries.size())) return Outcome::overflow;
    fill(team, uses.size(), uses.tracks, 0);
    team.for_each(taken_by.size(), [&](int track) {
      for (int layer = 0; layer < ut_layers; ++layer) {
        if (const int hit = taken_by.ut_hit[layer][track]; hit != none) atomic_add(uses.tracks[hit], 1);
      }
    });
    team.for_each(queries.size(), [&](int query) { answer(query); });
    return Outcome::done;
  }

  WINNOW_DEVICE void answer(int query) const {
    const UtPath path{queries.x[query],
                      queries.tx[query],
                      queries.curvature[query],
                      queries.y[query],
                      queries.ty[query],
                      queries.slope_per_shift[query],
                      0};
    const UtErrors errors{conditions.magnet.ut.hit_width.variance(queries.bend[query]), queries.slope_variance[query],
                          queries.y_variance[query]};
    const float shift_weight = 1 / queries.shift_variance[query];
    const auto errors_at = [&](float shift) {
      return UtErrors{errors.hit_variance, errors.slope_variance, errors.y_variance, square(shift) * shift_weight};
    };
    const UtCandidate best = UtSearch{hits, conditions, window_sigmas, min_hits, missing_hit_chi2}.best(
        path, shift_sigmas * sqrt(queries.shift_variance[query]), errors.y_variance, errors_at,
        [&](int hit) { return uses.tracks[hit] == 0; });

    for (int layer = 0; layer < ut_layers; ++layer) ut_answers.hit[layer][query] = best.hit[layer];
    ut_answers.hit_count[query] = best.hit_count;
    ut_answers.shift[query] = best.shift;
    ut_answers.slope[query] = best.slope;
    ut_answers.y_shift[query] = best.y_shift;
    ut_answers.chi2[query] = best.chi2;
  }
};

}  // namespace

void FindUtHits::launch(const Launch& where) const { launch_kernel<UtHitFinder>(*this, where); }

}  // namespace winnow
