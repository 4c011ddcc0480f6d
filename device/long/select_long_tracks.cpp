#include "device/long/select_long_tracks.h"

#include "device/kernel/kernel.h"
#include "device/primitives/claim.h"
#include "device/primitives/network.h"
#include "device/tracking/seed_path.h"

namespace winnow {
namespace {

struct LongTrackSelector : Kernel<SelectLongTracks> {
  WINNOW_DEVICE Outcome run() const {
    if (!scores.resize(matches.size()) || !long_features.resize(matches.size()) ||
        !claims.resize(seeds.size() + exits.size())) {
      return Outcome::overflow;
    }
    team.for_each_lanes(matches.size(), [&](Lanes match) { classify(match); });

    const auto for_parts_of = [&](int match, auto&& visit) {
      visit(matches.seed[match]);
      visit(seeds.size() + matches.velo_exit[match]);
    };
    const int count = resolve_shared_hits(team, matches.size(), scores.score, for_parts_of, claims.claim, claims.size(),
                                          0, scores.kept);
    if (!long_tracks.resize(count)) return Outcome::overflow;
    team.for_each_lanes(count, [&](Lanes track) { write(track); });
    return Outcome::done;
  }

  /// Without the UT, in the sequence or in this event, there is another network.
  WINNOW_DEVICE bool has_ut() const { return answers.size() != 0; }

  WINNOW_DEVICE void classify(Lanes match) const {
    const Ints seed = match.load_or_first(matches.seed);
    const Ints exit = match.load_or_first(matches.velo_exit);
    const ExitLine line = exit_line(exits, exit);
    const Ints velo_track = gather(exits.velo_track, exit);
    const Floats slope2 = square(line.tx) + square(line.ty);
    const Beamline beam = beam_of(velo_tracks);
    const auto from_ut = [&](const auto& column) {
      return has_ut() ? match.load(column) : decltype(match.load(column)){};
    };
    const Ints ut_hits = from_ut(answers.hit_count);
    const Ints dead_ut_layers = from_ut(answers.dead_layers);
    // The last four are from the UT, and the network without it is blind to them.
    const std::array<Floats, LongFeatures::count> features{
        log(abs(match.load(matches.signed_inverse_p))),
        log(slope2),
        abs(match.load(matches.tx_pull)),
        abs(match.load(matches.y_pull)),
        abs(match.load(matches.ty_pull)),
        abs(match.load(matches.curvature_pull)),
        sqrt(abs(gather(seeds.x_chi2, seed))),
        sqrt(abs(gather(seeds.y_chi2, seed))),
        to_float(gather(seeds.x_hits, seed) + gather(seeds.dead_x_layers, seed)),
        to_float(gather(seeds.stereo_hits, seed) + gather(seeds.dead_stereo_layers, seed)),
        log(to_float(gather(velo_tracks.hit_count, velo_track) + gather(velo_tracks.dead_planes, velo_track))),
        log(square((line.x0 - beam.x) * line.ty - (line.y0 - beam.y) * line.tx) / slope2 + square(100 * um)),
        log(to_float(exits.size())),
        log(square(match.load(queries.x)) + square(match.load(queries.y))),
        to_float(select(ut_hits > 0, ut_hits + dead_ut_layers, Ints{0})),
        sqrt(from_ut(answers.chi2)),
        abs(from_ut(answers.shift)) / sqrt(match.load_or_first(queries.shift_variance)),
        abs(from_ut(answers.y_shift)) / sqrt(match.load_or_first(queries.y_variance)),
    };
    Floats log_odds = evaluate(has_ut() ? *network : *network_without_ut, features, match, long_features.value);
    // Where half of the UT is dead, it says little that a match has no hits there.
    const Mask is_ut_blind = ut_hits == 0 && dead_ut_layers >= ut_layers / 2;
    if (any(is_ut_blind))
      log_odds = select(is_ut_blind, evaluate(*network_without_ut, features, match, long_features.value), log_odds);
    const Mask is_good = probability(log_odds) >= min_probability && abs(match.load(matches.signed_inverse_p)) > 0.F;
    match.store(scores.score, select(is_good, -log_odds, Floats{infinity}));
  }

  WINNOW_DEVICE void write(Lanes track) const {
    const Ints match = track.load_or_first(scores.kept);
    const Ints seed = gather(matches.seed, match);
    track.store(long_tracks.velo_track, gather(exits.velo_track, gather(matches.velo_exit, match)));
    track.store(long_tracks.seed, seed);
    for (int layer = 0; layer < ut_layers; ++layer) {
      track.store(long_tracks.ut_hit[layer], has_ut() ? gather(answers.hit[layer], match) : Ints{none});
    }
    for (int layer = 0; layer < scifi_layers; ++layer) {
      track.store(long_tracks.scifi_hit[layer], gather(seeds.hit[layer], seed));
    }

    const ScifiPath path = path_of_seed(magnet_model->scifi, seeds, seed);
    const float z = scifi_geometry->layer[scifi_layers - 1].z;
    const float t = z - path.z_reference;
    track.store(long_tracks.qop, qop_of(gather(matches.signed_inverse_p, match), *magnet_model, *polarity));
    track.store(long_tracks.x, path.x_at(t));
    track.store(long_tracks.y, path.y_at(t));
    track.store(long_tracks.z, z);
    track.store(long_tracks.tx, path.tx_at(t));
    track.store(long_tracks.ty, path.ty);
  }
};

}  // namespace

void SelectLongTracks::launch(const Launch& where) const { launch_kernel<LongTrackSelector>(*this, where); }

}  // namespace winnow
