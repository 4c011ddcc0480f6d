#include "device/long/select_long_tracks.h"

#include "device/kernel/kernel.h"
#include "device/primitives/bits.h"
#include "device/primitives/claim.h"
#include "device/primitives/network.h"
#include "device/tracking/seed_path.h"

namespace winnow {
namespace {

/// The two parts of a match.
enum Part { seed_part, velo_part, parts };
/// Where the lead over the Velo track's matches of the other charge is kept.
constexpr int other_charge = parts;
/// A match with this rough χ² is as good as none.
constexpr float max_rough_chi2 = 50;

struct LongTrackSelector : Kernel<SelectLongTracks> {
  static constexpr int max_registers = 128;

  WINNOW_DEVICE Outcome run() const {
    if (!scores.resize(matches.size()) || !long_features.resize(matches.size()) ||
        !claims.resize(seeds.size() + 2 * exits.size())) {
      return Outcome::overflow;
    }
    compare_rivals();
    team.for_each_lanes(matches.size(), [&](Lanes match) { classify(match); });

    const auto part_of = [&](int part, Ints match) {
      // Both charges of a Velo track compete for one of its rows.
      return gather(scores.claim_row[part], match) | (part == velo_part ? 1 : 0);
    };
    const int count = resolve_shared_hits<parts>(team, matches.size(), scores.score, part_of, claims.claim,
                                                 claims.size(), 0, scores.kept);
    if (!long_tracks.resize(count) || !long_ghosts.resize(count)) return Outcome::overflow;
    team.for_each_lanes(count, [&](Lanes track) { write(track); });
    return Outcome::done;
  }

  /// A rival of the other charge may be the second electron of a conversion, so it is told apart if the UT can confirm
  /// it.
  WINNOW_DEVICE void note_parts(Lanes match) const {
    const Mask is_second_charge = has_ut() ? match.load(matches.signed_inverse_p) < 0.F : Mask{false};
    match.store(scores.claim_row[seed_part], 2 * exits.size() + match.load(matches.seed));
    match.store(scores.claim_row[velo_part], (match.load(matches.velo_exit) << 1) + one_if(is_second_charge));
    match.store(scores.rough_chi2, rough_chi2(match));
  }

  /// A poor match is far more likely to be true if neither of its parts has a better one.
  WINNOW_DEVICE void compare_rivals() const {
    team.for_each_lanes(matches.size(), [&](Lanes match) { note_parts(match); });
    team.for_each(claims.size(), [&](int row) { claims.best[row] = claims.second[row] = no_claim; });
    const auto for_parts = [&](auto&& visit) {
      team.for_each(matches.size(), [&](int match) {
        WINNOW_UNROLL
        for (int part = 0; part < parts; ++part) visit(match, part, scores.claim_row[part][match]);
      });
    };
    for_parts([&](int match, int /*part*/, int row) { claim(claims.best[row], scores.rough_chi2[match], match); });
    for_parts([&](int match, int /*part*/, int row) {
      if (winner(claims.best[row]) != match) claim(claims.second[row], scores.rough_chi2[match], match);
    });
    for_parts([&](int match, int part, int row) {
      const auto lead_over = [&](Claim rival) {
        return (rival == no_claim ? max_rough_chi2 : scores.rough_chi2[winner(rival)]) - scores.rough_chi2[match];
      };
      scores.lead[part][match] = lead_over(winner(claims.best[row]) == match ? claims.second[row] : claims.best[row]);
      if (part == velo_part) scores.lead[other_charge][match] = lead_over(claims.best[row ^ 1]);
    });
  }

  WINNOW_DEVICE Floats rough_chi2(Lanes match) const {
    constexpr float max_term = 16;
    constexpr float missing_ut_hit_chi2 = 6;
    const auto term = [&](Floats chi2) { return select(chi2 < max_term, chi2, Floats{max_term}); };
    const Floats in_scifi = term(square(match.load(matches.tx_pull))) + term(square(match.load(matches.y_pull))) +
                            term(square(match.load(matches.ty_pull)));
    if (!has_ut()) return in_scifi;
    const Floats in_ut =
        match.load(answers.chi2) + square(match.load(answers.shift)) / match.load_or_first(queries.shift_variance);
    const Ints missing = ut_layers - match.load(answers.hit_count) - match.load(answers.dead_layers);
    return min(fma(to_float(missing), missing_ut_hit_chi2, in_scifi + term(in_ut)), max_rough_chi2);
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
    const Floats signed_inverse_p = match.load(matches.signed_inverse_p);
    // An electron that has radiated bends more behind that point than before it, which shows in these signs.
    const auto outward = [&](Floats pull) { return with_sign_of(pull, signed_inverse_p); };
    const Floats last_z = gather(exits.last_z, exit);
    const Floats ut_shift_pull = from_ut(answers.shift) / sqrt(match.load_or_first(queries.shift_variance));
    const Floats ut_y_pull = from_ut(answers.y_shift) / sqrt(match.load_or_first(queries.y_variance));
    const Floats ut_slope_pull = from_ut(answers.slope) / sqrt(match.load_or_first(queries.slope_variance));
    // One hard scatter moves all that follows it the same way.
    const auto along = [&](const Column<float>& kink, Floats pull) { return with_sign_of(pull, match.load(kink)); };
    const auto log_radius2_at = [&](Floats z) {
      return log(square(fma(line.tx, z, line.x0)) + square(fma(line.ty, z, line.y0)) + square(1 * mm));
    };
    const Floats first_z = gather(exits.first_z, exit);
    const Ints forward_track = gather(seeds.velo_track, seed);
    // Those from `ut_hits` on need the UT, and the network without it is blind to them.
    const std::array<Floats, LongFeatures::count> features{
        log(abs(signed_inverse_p)),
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
        log(gather(exits.chi2_per_ndf, exit) + 0.1F),
        last_z,
        log_radius2_at(last_z),
        min(gather(seeds.log_odds, seed), ScifiSeeds::sure_log_odds),
        outward(match.load(matches.tx_pull)),
        outward(match.load(matches.curvature_pull)),
        first_z,
        log_radius2_at(first_z),
        along(matches.y_pull, match.load(matches.ty_pull)),
        to_float(select(ut_hits > 0, ut_hits + dead_ut_layers, Ints{0})),
        sqrt(from_ut(answers.chi2)),
        abs(ut_shift_pull),
        abs(ut_y_pull),
        outward(ut_shift_pull),
        abs(ut_slope_pull),
        match.load(scores.lead[seed_part]),
        match.load(scores.lead[velo_part]),
        match.load(scores.lead[other_charge]),
        along(matches.tx_pull, ut_shift_pull),
        along(matches.y_pull, ut_y_pull),
        along(matches.tx_pull, ut_slope_pull),
        to_float(one_if(forward_track == velo_track)),
        to_float(one_if(forward_track != velo_track && forward_track != none)),
    };
    Floats log_odds = evaluate(has_ut() ? *network : *network_without_ut, features, match, long_features.value);
    // Where half of the UT is dead, it says little that a match has no hits there.
    const Mask is_ut_blind = ut_hits == 0 && dead_ut_layers >= ut_layers / 2;
    if (any(is_ut_blind))
      log_odds = select(is_ut_blind, evaluate(*network_without_ut, features, match, long_features.value), log_odds);
    const Mask is_good = probability(log_odds) >= min_probability && abs(signed_inverse_p) > 0.F;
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

    track.store(long_ghosts.ghost_probability, probability(gather(scores.score, match)));
    const Floats qop = qop_of(gather(matches.signed_inverse_p, match), *magnet_model, *polarity);
    store_end_state(long_tracks, track, qop, path_of_seed(magnet_model->scifi, seeds, seed), *scifi_geometry);
  }
};

}  // namespace

void SelectLongTracks::launch(const Launch& where) const { launch_kernel<LongTrackSelector>(*this, where); }

}  // namespace winnow
