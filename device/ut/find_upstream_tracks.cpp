// The field before the UT moves a track by about 24 mm / p. Any hit of an x layer within that reach is a guess at the
// momentum.
#include "device/ut/find_upstream_tracks.h"

#include "device/kernel/kernel.h"
#include "device/ut/ut_search.h"

namespace winnow {
namespace {

/// A track at the momentum threshold is searched for this many standard deviations beyond its mean offset.
constexpr float threshold_sigmas = 1.5F;

constexpr int min_hits = 3;

struct UpstreamFinder : Kernel<FindUpstreamTracks> {
  WINNOW_DEVICE Outcome run() const {
    if (!best.resize(exits.size()) || !upstream_tracks.resize(exits.size())) return Outcome::overflow;
    const int found = team.compact(
        exits.size(), [&](int exit) { return search(exit); }, upstream_tracks.velo_exit);
    if (!upstream_tracks.resize(found)) return Outcome::overflow;

    team.for_each(found, [&](int track) {
      const int exit = upstream_tracks.velo_exit[track];
      upstream_tracks.velo_track[track] = exits.velo_track[exit];
      for (int layer = 0; layer < ut_layers; ++layer) upstream_tracks.ut_hit[layer][track] = best.hit[layer][exit];
      upstream_tracks.qop[track] = -conditions.polarity * best.bend[exit] / GeV;
      upstream_tracks.offset[track] = best.offset[exit];
      upstream_tracks.chi2[track] = best.chi2[exit];
    });
    return Outcome::done;
  }

  /// Notes the best candidate of a Velo track, and returns whether it is good enough.
  WINNOW_DEVICE bool search(int exit) const {
    const float tx = exits.tx[exit];
    const float ty = exits.ty[exit];
    const float slope2 = square(tx) + square(ty);
    const float max_bend = min(GeV / min_pt * sqrt(slope2 / (1 + slope2)), GeV / min_p);
    // So near the Velo, the shape of the path hardly depends on the momentum.
    const EvenTerms<float> terms(tx, ty, 0.F);
    const float bend_per_offset = terms.sum(model().bend_per_offset);
    const UtPath line{.x = fma(tx, model().z_reference, exits.x0[exit]),
                      .tx = tx,
                      .y = fma(ty, model().z_reference, exits.y0[exit]),
                      .ty = ty,
                      .shift_slope = terms.sum(model().slope),
                      .shift_curvature = terms.sum(model().curvature)};

    const float max_offset =
        max_bend / abs(bend_per_offset) + threshold_sigmas * sqrt(model().offset_width.variance(max_bend));
    const UtCandidate winner = UtSearch{hits, conditions, window_sigmas, min_hits, missing_hit_chi2}.best(
        line, max_offset, model().y_width.variance(max_bend),
        [&](float offset) { return errors_of(offset * bend_per_offset, max_bend); }, [](int) { return true; });

    for (int layer = 0; layer < ut_layers; ++layer) best.hit[layer][exit] = winner.hit[layer];
    best.bend[exit] = winner.shift * bend_per_offset + model().bend_per_slope * winner.slope;
    best.offset[exit] = winner.shift;
    best.chi2[exit] = winner.chi2 + missing_hit_chi2 * to_float(ut_layers - winner.hit_count);
    return winner.hit_count != 0 && best.chi2[exit] < max_chi2 && abs(best.bend[exit]) < max_bend;
  }

  /// Scattering can hide some of the offset, so this errs towards a low momentum.
  WINNOW_DEVICE UtErrors errors_of(float apparent_bend, float max_bend) const {
    constexpr float share_of_threshold = 0.25F;
    const float bend = min(fma(share_of_threshold, max_bend, abs(apparent_bend)), max_bend);
    UtErrors errors{model().hit_width.variance(bend), model().slope_width.variance(bend),
                    model().y_width.variance(bend)};
    // Wide errors make any χ² small, so candidates are compared by likelihood.
    errors.penalty = log(errors.hit_variance * errors.slope_variance * errors.y_variance);
    return errors;
  }

  WINNOW_DEVICE const PathModel& model() const { return conditions.magnet.ut; }
};

}  // namespace

void FindUpstreamTracks::launch(const Launch& where) const { launch_kernel<UpstreamFinder>(*this, where); }

}  // namespace winnow
