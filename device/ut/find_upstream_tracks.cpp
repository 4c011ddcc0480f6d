// The field before the UT moves a track by about 24 mm / p. Any hit of an x layer within that reach is a guess at the
// momentum.
#include "device/ut/find_upstream_tracks.h"

#include "device/kernel/kernel.h"
#include "device/tracking/crowding.h"
#include "device/ut/ut_search.h"

namespace winnow {
namespace {

/// A track at the momentum threshold is searched for this many standard deviations beyond its mean offset.
constexpr float threshold_sigmas = 1.5F;

struct VeloTracksAtUt : Kernel<FindUpstreamTracks> {
  static constexpr int min_hits = 3;

  WINNOW_DEVICE int track_count() const { return exits.size(); }
  WINNOW_DEVICE UtMatches& answers() const { return best; }

  WINNOW_DEVICE Outcome keep_good_tracks() {
    if (!upstream_tracks.resize(exits.size())) return Outcome::overflow;
    const auto is_good = [&](Lanes row) {
      const Ints exit = select(row.active(), row.index(), Ints{0});
      return row.load(best.hit_count) != 0 && chi2_of(exit) < max_chi2 &&
             abs(signed_inverse_p_of(exit)) < max_inverse_p_of(exit);
    };
    static_cast<void>(upstream_tracks.resize(team.compact_lanes(exits.size(), is_good, upstream_tracks.velo_exit)));

    team.for_each_lanes(upstream_tracks.size(), [&](Lanes track) {
      const Ints exit = track.load_or_first(upstream_tracks.velo_exit);
      track.store(upstream_tracks.velo_track, gather(exits.velo_track, exit));
      for (int layer = 0; layer < ut_layers; ++layer) {
        track.store(upstream_tracks.ut_hit[layer], gather(best.hit[layer], exit));
      }
      track.store(upstream_tracks.qop, -*polarity / GeV * signed_inverse_p_of(exit));
      track.store(upstream_tracks.offset, gather_nearby(best.shift, exit));
      track.store(upstream_tracks.chi2, chi2_of(exit));
    });
    return Outcome::done;
  }

  WINNOW_DEVICE UtPath path_of(Ints exit) const {
    const Floats tx = gather_nearby(exits.tx, exit);
    const Floats ty = gather_nearby(exits.ty, exit);
    const Floats max_inverse_p = max_inverse_p_of(exit);
    const EvenTerms<Floats> terms = terms_of(exit);
    return {
        .x = fma(tx, model().z_reference, gather_nearby(exits.x0, exit)),
        .tx = tx,
        .curvature = 0.F,
        .y = fma(ty, model().z_reference, gather_nearby(exits.y0, exit)),
        .ty = ty,
        .shift_slope = terms.sum(load_aligned(model().slope)),
        .shift_curvature = terms.sum(load_aligned(model().curvature)),
        .max_shift = max_inverse_p / abs(terms.sum(load_aligned(model().bend_per_offset))) +
                     threshold_sigmas * sqrt(model().offset_width.variance(max_inverse_p) + square(ut_alignment_error)),
        .y_variance = model().y_width.variance(max_inverse_p)};
  }

  /// The errors for a track with this offset. Scattering can hide some of it, so they err towards a low momentum.
  WINNOW_DEVICE UtErrors errors_of(Ints exit, Floats offset) const {
    constexpr float share_of_threshold = 0.25F;
    const Floats max_inverse_p = max_inverse_p_of(exit);
    const Floats apparent_inverse_p = offset * terms_of(exit).sum(load_aligned(model().bend_per_offset));
    const Floats inverse_p = min(fma(max_inverse_p, share_of_threshold, abs(apparent_inverse_p)), max_inverse_p);
    UtErrors errors{model().hit_width.variance(inverse_p) + square(ut_alignment_error),
                    model().slope_width.variance(inverse_p), model().y_width.variance(inverse_p)};
    // Wide errors make any χ² small, so candidates are compared by likelihood.
    errors.penalty = log(errors.hit_variance * errors.slope_variance * errors.y_variance);
    return errors;
  }

  WINNOW_DEVICE static Mask may_start(Lanes /*hit*/) { return true; }

  /// The magnet model's terms at infinite momentum: so near the Velo, the shape of the path hardly depends on it.
  WINNOW_DEVICE EvenTerms<Floats> terms_of(Ints exit) const {
    return {gather_nearby(exits.tx, exit), gather_nearby(exits.ty, exit), 0.F};
  }

  WINNOW_DEVICE Floats max_inverse_p_of(Ints exit) const {
    const Floats slope2 = square(gather_nearby(exits.tx, exit)) + square(gather_nearby(exits.ty, exit));
    return min(GeV / min_pt * sqrt(slope2 / (1.F + slope2)), GeV / min_p_among(hits.size(), crowded_hits, min_p));
  }

  WINNOW_DEVICE Floats signed_inverse_p_of(Ints exit) const {
    return gather_nearby(best.shift, exit) * terms_of(exit).sum(load_aligned(model().bend_per_offset)) +
           model().bend_per_slope * gather_nearby(best.slope, exit);
  }

  WINNOW_DEVICE Floats chi2_of(Ints exit) const {
    return gather_nearby(best.chi2, exit) +
           missing_hit_chi2 *
               to_float(ut_layers - gather_nearby(best.hit_count, exit) - gather_nearby(best.dead_layers, exit));
  }

  WINNOW_DEVICE const PathModel& model() const { return magnet_model->ut; }
};

struct UpstreamFinder : UtSearch<VeloTracksAtUt> {
  static void list_phases(Phases<UpstreamFinder>& phases) {
    list_search_phases(phases);
    phases.over_events<&UpstreamFinder::keep_good_tracks>();
  }
};

}  // namespace

void FindUpstreamTracks::launch(const Launch& where) const { launch_kernel<UpstreamFinder>(*this, where); }

}  // namespace winnow
