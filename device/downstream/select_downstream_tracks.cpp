#include "device/downstream/select_downstream_tracks.h"

#include "device/kernel/kernel.h"
#include "device/primitives/claim.h"
#include "device/primitives/network.h"
#include "device/tracking/seed_path.h"

namespace winnow {
namespace {

// The errors of the state in the UT. Those of the slopes include the walls before it.
WINNOW_DEVICE constexpr Resolution x_error{0.05F * mm, 0.3F * mm};
WINNOW_DEVICE constexpr Resolution y_error{0.6F * mm, 1.5F * mm};
WINNOW_DEVICE constexpr Resolution tx_error{0.25F * mrad, 3.5F * mrad};
WINNOW_DEVICE constexpr Resolution ty_error{0.2F * mrad, 4.5F * mrad};
WINNOW_DEVICE constexpr Resolution inverse_p_error{2e-4F, 6e-3F};

struct DownstreamSelector : Kernel<SelectDownstreamTracks> {
  static constexpr int max_registers = 128;

  WINNOW_DEVICE Outcome run() const {
    if (!scores.resize(queries.size()) || !downstream_features.resize(queries.size()) || !claims.resize(hits.size())) {
      return Outcome::overflow;
    }
    team.for_each_lanes(queries.size(), [&](Lanes query) { classify(query); });

    const auto hit_of = [&](int layer, Ints query) { return gather(answers.hit[layer], query); };
    const int count = resolve_shared_hits<ut_layers>(team, queries.size(), scores.score, hit_of, claims.claim,
                                                     claims.size(), max_shared_hits, scores.kept);
    if (!downstream_tracks.resize(count) || !fitted_downstream_tracks.resize(count) ||
        !downstream_ghosts.resize(count) || !downstream_ends.resize(count)) {
      return Outcome::overflow;
    }
    team.for_each_lanes(count, [&](Lanes track) { write(track); });
    team.for_each_lanes(count, [&](Lanes track) { write_end(track); });
    return Outcome::done;
  }

  WINNOW_DEVICE void classify(Lanes query) const {
    const auto read = [&](const auto& column) { return query.load_or_first(column); };
    const Ints seed = read(queries.seed);
    const Floats x = read(queries.x) + read(answers.shift);
    const Floats y = read(queries.y) + read(answers.y_shift);
    const Floats y_miss = y - read(queries.ty) * magnet_model->ut.z_reference;
    const Floats shift_pull = read(answers.shift) / sqrt(read(queries.shift_variance));
    // A daughter of a particle from the collisions flies nearly in a plane with the beam.
    const Floats tx = fma(read(answers.shift), read(queries.slope_per_shift), read(queries.tx) + read(answers.slope));
    const Floats ty = read(queries.ty);
    const Floats slope2 = square(tx) + square(ty) + square(1 * mrad);
    const float z = magnet_model->ut.z_reference;
    const std::array<Floats, DownstreamFeatures::count> features{
        log(abs(read(queries.signed_inverse_p))),
        log(square(x) + square(y)),
        abs(shift_pull),
        abs(y_miss) / sqrt(read(queries.shift_variance)),
        abs(read(answers.slope)) / sqrt(read(queries.slope_variance)),
        abs(read(answers.y_shift)) / sqrt(read(queries.y_variance)),
        to_float(read(answers.hit_count) + read(answers.dead_layers)),
        sqrt(read(answers.chi2)),
        sqrt(abs(gather(seeds.x_chi2, seed))),
        sqrt(abs(gather(seeds.y_chi2, seed))),
        to_float(gather(seeds.x_hits, seed) + gather(seeds.dead_x_layers, seed)),
        to_float(gather(seeds.stereo_hits, seed) + gather(seeds.dead_stereo_layers, seed)),
        log(to_float(hits.size())),
        log(abs(x) + 10 * mm),
        min(gather(seeds.log_odds, seed), ScifiSeeds::sure_log_odds),
        select(read(queries.signed_inverse_p) < 0.F, -shift_pull, shift_pull),
        log(abs(y) + 10 * mm),
        log(abs(x * ty - y * tx) / sqrt(slope2) + 1 * mm),
        clamp(z - (x * tx + y * ty) / slope2, -z, z),
        to_float(read(answers.taken_hits)),
    };
    const Floats log_odds = evaluate(*network, features, query, downstream_features.value);
    const Mask is_good = read(answers.hit_count) > 0 && probability(log_odds) >= min_probability;
    query.store(scores.score, select(is_good, -log_odds, Floats{infinity}));
  }

  WINNOW_DEVICE void write_end(Lanes track) const {
    const Ints seed = track.load_or_first(downstream_tracks.seed);
    track.store(downstream_ends.velo_track, none);
    track.store(downstream_ends.seed, seed);
    for (int layer = 0; layer < ut_layers; ++layer)
      track.store(downstream_ends.ut_hit[layer], track.load(downstream_tracks.ut_hit[layer]));
    for (int layer = 0; layer < scifi_layers; ++layer)
      track.store(downstream_ends.scifi_hit[layer], gather(seeds.hit[layer], seed));
    store_end_state(downstream_ends, track, track.load(fitted_downstream_tracks.qop),
                    path_of_seed(magnet_model->scifi, seeds, seed), *scifi_geometry);
  }

  WINNOW_DEVICE void write(Lanes track) const {
    const Ints query = track.load_or_first(scores.kept);
    const auto read = [&](const auto& column) { return gather(column, query); };
    const Ints seed = read(queries.seed);
    track.store(downstream_tracks.seed, seed);
    track.store(downstream_ghosts.ghost_probability, probability(read(scores.score)));
    for (int layer = 0; layer < ut_layers; ++layer)
      track.store(downstream_tracks.ut_hit[layer], read(answers.hit[layer]));

    // Iterates to the line that the track would have had before all field, and the momentum that takes it to the seed.
    const PathModel& scifi = magnet_model->scifi;
    const PathModel& ut = magnet_model->ut;
    const float lever = scifi.z_reference - ut.z_reference;
    const Floats ut_x = read(queries.x) + read(answers.shift);
    const Floats ut_tx =
        fma(read(answers.shift), read(queries.slope_per_shift), read(queries.tx) + read(answers.slope));
    const Floats y = read(queries.y) + read(answers.y_shift);
    Floats signed_inverse_p = read(queries.signed_inverse_p);
    Floats tx = ut_tx;
    Floats ty = read(queries.ty);
    Floats field_offset = 0.F;
    for (int round = 0; round < 2; ++round) {
      const EvenTerms<Floats> in_ut(tx, ty, signed_inverse_p);
      field_offset = signed_inverse_p * in_ut.sum(ut.offset_per_bend);
      tx = ut_tx - field_offset * in_ut.sum(ut.slope);
      const Floats offset = gather(seeds.x, seed) - fma(tx, lever, ut_x - field_offset);
      const EvenTerms<Floats> in_scifi(tx, ty, offset * (1 / scifi.typical_offset));
      signed_inverse_p = offset * in_scifi.sum(scifi.bend_per_offset);
      ty = (gather(seeds.y, seed) - y) / (lever + in_scifi.sum(scifi.y_shift));
    }

    FittedTracks& out = fitted_downstream_tracks;
    track.store(out.x, ut_x - field_offset);
    track.store(out.y, y);
    track.store(out.z, ut.z_reference);
    track.store(out.tx, tx);
    track.store(out.ty, ty);
    track.store(out.qop, qop_of(signed_inverse_p, *magnet_model, *polarity));
    track.store(out.var_x, x_error.variance(signed_inverse_p));
    track.store(out.cov_x_tx, 0.F);
    track.store(out.var_tx, tx_error.variance(signed_inverse_p));
    track.store(out.var_y, y_error.variance(signed_inverse_p));
    track.store(out.cov_y_ty, 0.F);
    track.store(out.var_ty, ty_error.variance(signed_inverse_p));
    track.store(out.var_qop, inverse_p_error.variance(signed_inverse_p) / square(GeV));
    track.store(out.field_offset, field_offset);
    track.store(out.chi2, read(answers.chi2) + gather(seeds.x_chi2, seed) + gather(seeds.y_chi2, seed));
    constexpr int fitted_parameters = 5;
    track.store(out.ndf, read(answers.hit_count) + gather(seeds.x_hits, seed) + gather(seeds.stereo_hits, seed) -
                             fitted_parameters);
  }
};

}  // namespace

void SelectDownstreamTracks::launch(const Launch& where) const { launch_kernel<DownstreamSelector>(*this, where); }

}  // namespace winnow
