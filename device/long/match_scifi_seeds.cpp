#include "device/long/match_scifi_seeds.h"

#include "device/kernel/kernel.h"
#include "device/tracking/seed_errors.h"
#include "device/tracking/seed_path.h"

namespace winnow {
namespace {

// What the SciFi's own hits add to the resolutions of the magnet model.
constexpr float seed_y_error = 0.6F * mm;
constexpr float seed_ty_error = 1 * mrad;

struct SeedMatcher : Kernel<MatchScifiSeeds> {
  static constexpr int max_registers = 128;

  WINNOW_DEVICE Outcome run() const {
    if (!targets.resize(seeds.size())) return Outcome::overflow;
    team.for_each_lanes(seeds.size(), [&](Lanes seed) {
      aim(seed);
      Ints found = 0;
      for_exits(seed, [&](int /*exit*/, Mask meets) { found += select(meets, Ints{1}, Ints{0}); });
      seed.store(targets.first_match, found);
    });
    const int count = team.scan(
        seeds.size(), [&](int seed) { return targets.first_match[seed]; }, targets.first_match);
    if (!seed_matches.resize(count) || !long_ut_queries.resize(count)) return Outcome::overflow;
    team.for_each_lanes(seeds.size(), [&](Lanes seed) { list_matches(seed); });
    team.for_each_lanes(count, [&](Lanes match) { compare(match); });
    return Outcome::done;
  }

  WINNOW_DEVICE void aim(Lanes seed) const {
    const Pointing pointing =
        pointing_of(model(), seeds, [&](const Column<float>& column) { return seed.load(column); });
    const Floats signed_inverse_p = seed.load(seeds.signed_inverse_p);
    const Floats lever = 1.F / pointing.slope;
    seed.store(targets.kink_z, model().z_reference - lever);
    seed.store(targets.kink_x, seed.load(seeds.x) - lever * seed.load(seeds.tx));
    seed.store(targets.x_weight, square(pointing.slope) / tx_variance(signed_inverse_p));
    seed.store(targets.y_lever, pointing.y_lever);
    seed.store(targets.y_weight, 1.F / y_variance(signed_inverse_p));
  }

  /// Calls `visit(exit, meets)` for every row of `EndVeloStates`.
  template <class Visit>
  WINNOW_DEVICE void for_exits(Lanes seed, Visit&& visit) const {
    const Floats kink_z = seed.load(targets.kink_z);
    const Floats kink_x = seed.load(targets.kink_x);
    const Floats x_weight = seed.load(targets.x_weight);
    const Floats y_lever = seed.load(targets.y_lever);
    const Floats y = seed.load(seeds.y);
    const Floats y_weight = seed.load(targets.y_weight);
    const Floats limit = select(seed.active(), Floats{max_chi2}, Floats{0.F});
    for (int exit = 0; exit < exits.size(); ++exit) {
      const Floats dx = fma(kink_z, exits.tx[exit], exits.x0[exit] - kink_x);
      const Floats dy = fma(y_lever, exits.ty[exit], exits.y0[exit] - y);
      visit(exit, fma(dx * x_weight, dx, dy * y_weight * dy) < limit);
    }
  }

  WINNOW_DEVICE void list_matches(Lanes seed) const {
    Ints next = seed.load(targets.first_match);
    for_exits(seed, [&](int exit, Mask meets) {
      if (!any(meets)) return;
      const auto list = [&](int match, int its_seed) {
        seed_matches.seed[match] = its_seed;
        seed_matches.velo_exit[match] = exit;
      };
      for_lanes_in(meets, list, next, seed.index());
      next += select(meets, Ints{1}, Ints{0});
    });
  }

  WINNOW_DEVICE void compare(Lanes match) const {
    const Ints seed = match.load_or_first(seed_matches.seed);
    const ExitLine line = exit_line(exits, match.load_or_first(seed_matches.velo_exit));
    const ScifiPath expected(model(), line, gather(seeds.x, seed) - fma(line.tx, model().z_reference, line.x0));
    const Floats signed_inverse_p = expected.signed_inverse_p;
    const Floats tx_residual = gather(seeds.tx, seed) - expected.tx;
    const Floats y_residual = gather(seeds.y, seed) - expected.y;
    const Floats ty_residual = gather(seeds.ty, seed) - fma(y_residual, model().y_slope_per_y, expected.ty);
    const float half_length = model().z_reference - scifi_geometry->layer[0].z;
    const Floats sagitta_residual = (gather(seeds.curvature, seed) - expected.curvature) * square(half_length);

    match.store(seed_matches.signed_inverse_p, fma(tx_residual, model().bend_per_slope, signed_inverse_p));
    match.store(seed_matches.tx_pull, tx_residual / sqrt(tx_variance(signed_inverse_p)));
    match.store(seed_matches.y_pull, y_residual / sqrt(y_variance(signed_inverse_p)));
    match.store(seed_matches.ty_pull, ty_residual / sqrt(model().y_slope_width.variance(signed_inverse_p) +
                                                         (square(seed_ty_error) + misaligned().ty)));
    match.store(seed_matches.curvature_pull,
                sagitta_residual / sqrt(model().hit_width.variance(signed_inverse_p) + misaligned().sagitta));
    match.store(long_ut_queries.seed, seed);
    point_at_ut(match, line, signed_inverse_p, tx_residual, y_residual);
  }

  /// The residuals in the SciFi tell how the track has scattered, and most of that was before the UT.
  WINNOW_DEVICE void point_at_ut(Lanes match, const ExitLine& line, Floats signed_inverse_p, Floats tx_residual,
                                 Floats y_residual) const {
    const MagnetModel& magnet = *magnet_model;
    const PathModel& ut = magnet.ut;
    const EvenTerms<Floats> terms(line.tx, line.ty, signed_inverse_p);
    const Floats offset = signed_inverse_p * terms.sum(load_aligned(ut.offset_per_bend));
    const Floats shift = magnet.ut_residual_per_slope * tx_residual;
    const Floats y_shift = magnet.ut_y_per_scifi_y * y_residual;
    UtPredictions& queries = long_ut_queries;
    match.store(queries.x, fma(line.tx, ut.z_reference, line.x0) + offset + shift);
    match.store(queries.y, fma(line.ty, ut.z_reference, line.y0) + y_shift);
    match.store(queries.tx, line.tx + fma(offset, terms.sum(load_aligned(ut.slope)), shift * ut.y_slope_per_y));
    match.store(queries.ty, fma(y_shift, ut.y_slope_per_y, line.ty));
    match.store(queries.curvature, offset * ut.curvature[0]);
    match.store(queries.signed_inverse_p, signed_inverse_p);
    // Scattering does to x what it does to y.
    match.store(queries.slope_per_shift, ut.y_slope_per_y);
    match.store(queries.slope_variance, ut.y_slope_width.variance(signed_inverse_p));
    match.store(queries.shift_variance,
                magnet.ut_width_given_slope.variance(signed_inverse_p) +
                    fma(square(magnet.ut_residual_per_slope), misaligned().tx, square(ut_alignment_error)));
    match.store(queries.y_variance, magnet.ut_y_width_given_scifi.variance(signed_inverse_p) +
                                        square(magnet.ut_y_per_scifi_y) * seed_y_variance());
  }

  WINNOW_DEVICE Floats y_variance(Floats signed_inverse_p) const {
    return model().y_width.variance(signed_inverse_p) + seed_y_variance();
  }
  WINNOW_DEVICE Floats tx_variance(Floats signed_inverse_p) const {
    return model().slope_width.variance(signed_inverse_p) + misaligned().tx;
  }
  WINNOW_DEVICE float seed_y_variance() const { return square(seed_y_error) + misaligned().y; }
  WINNOW_DEVICE SeedVariances misaligned() const { return SeedVariances(scifi_alignment_error); }
  WINNOW_DEVICE const PathModel& model() const { return magnet_model->scifi; }
};

}  // namespace

void MatchScifiSeeds::launch(const Launch& where) const { launch_kernel<SeedMatcher>(*this, where); }

}  // namespace winnow
