#include "device/long/match_scifi_seeds.h"

#include "device/kernel/kernel.h"
#include "device/primitives/bins.h"
#include "device/primitives/bits.h"
#include "device/tracking/crowding.h"
#include "device/tracking/seed_errors.h"
#include "device/tracking/seed_path.h"

namespace winnow {
namespace {

// What the SciFi's own hits add to the resolutions of the magnet model.
constexpr float seed_y_error = 0.6F * mm;
constexpr float seed_ty_error = 1 * mrad;

/// A pull beyond this is taken for a hard scatter. Where that happened is not known, so each unit of χ² above it adds
/// this share to the variances in the UT.
constexpr float hard_scatter_pull = 2;
constexpr float ut_variance_per_chi2 = 0.4F;
constexpr float max_widening = 12;

using YAxis = SortedExits::YAxis;

/// Where the Velo track of a seed must pass.
struct Target {
  Floats kink_z;
  Floats kink_x;
  Floats x_weight;
  Floats y_lever;
  Floats y;
  Floats y_weight;

  WINNOW_DEVICE Floats chi2_of(const ExitLine& line) const {
    const Floats dx = fma(kink_z, line.tx, line.x0 - kink_x);
    const Floats dy = fma(y_lever, line.ty, line.y0 - y);
    return fma(dx * x_weight, dx, dy * y_weight * dy);
  }
};

struct SeedMatcher : Kernel<MatchScifiSeeds> {
  static constexpr int max_registers = 128;

  WINNOW_DEVICE Outcome run() const {
    if (!targets.resize(seeds.size()) || !sorted.resize(exits.size())) return Outcome::overflow;
    if (exits.size() == 0) return Outcome::done;
    sort_exits();
    team.for_each_lanes(seeds.size(), [&](Lanes seed) { aim(seed); });
    const int count = team.compact_windows(
        seeds.size(), targets.begin, targets.end, [&](int seed) { return test_for(seed); }, seed_matches.capacity(),
        seed_matches.seed, seed_matches.velo_exit);
    if (!seed_matches.resize(count) || !long_ut_queries.resize(count)) return Outcome::overflow;
    team.for_each_lanes(count, [&](Lanes match) {
      match.store(seed_matches.velo_exit, gather(sorted.exit, match.load(seed_matches.velo_exit)));
      compare(match);
    });
    return Outcome::done;
  }

  WINNOW_DEVICE void sort_exits() const {
    team.for_each_lanes(exits.size(), [&](Lanes exit) {
      exit.store(sorted.bin, bin_of<YAxis>(fma(exit.load(exits.ty), model().z_reference, exit.load(exits.y0))));
    });
    team.sort(exits.size(), sorted.bin, YAxis::bins, sorted.bin_begin, sorted.place, sorted.spare);
    team.for_each(exits.size(), [&](int exit) {
      const int place = sorted.place[exit];
      sorted.exit[place] = exit;
      sorted.x0[place] = exits.x0[exit];
      sorted.y0[place] = exits.y0[exit];
      sorted.tx[place] = exits.tx[exit];
      sorted.ty[place] = exits.ty[exit];
      sorted.sure_seeds[place] = 0;
    });
  }

  /// The row of a Velo track among the exits, which keep the order of their tracks. Any row if it has none.
  WINNOW_DEVICE Ints exit_of(Ints velo_track) const {
    Ints exit = 0;
    for (int left = exits.size(); left > 1; left -= left / 2)
      exit = select(gather(exits.velo_track, exit + left / 2) <= velo_track, exit + left / 2, exit);
    return exit;
  }

  template <class T>
  WINNOW_DEVICE T chi2_limit(T signed_inverse_p) const {
    const float crowding = crowding_of(exits.size(), crowded_tracks);
    const float wide = max(hard_scatter_chi2 / square(square(crowding)), max_chi2);
    return select(abs(signed_inverse_p) * hard_scatter_p < GeV, T{wide}, T{max_chi2});
  }

  WINNOW_DEVICE void aim(Lanes seed) const {
    const Pointing pointing =
        pointing_of(model(), seeds, [&](const Column<float>& column) { return seed.load(column); });
    const Floats signed_inverse_p = seed.load(seeds.signed_inverse_p);
    const Floats lever = 1.F / pointing.slope;
    const Target target{model().z_reference - lever,
                        seed.load(seeds.x) - lever * seed.load(seeds.tx),
                        square(pointing.slope) / tx_variance(signed_inverse_p),
                        pointing.y_lever,
                        seed.load(seeds.y),
                        1.F / y_variance(signed_inverse_p)};
    seed.store(targets.kink_z, target.kink_z);
    seed.store(targets.kink_x, target.kink_x);
    seed.store(targets.x_weight, target.x_weight);
    seed.store(targets.y_lever, target.y_lever);
    seed.store(targets.y_weight, target.y_weight);

    const Ints velo_track = seed.load(seeds.velo_track);
    const Ints exit = exit_of(velo_track);
    const Mask is_sure = seed.active() && gather(exits.velo_track, exit) == velo_track &&
                         target.chi2_of(exit_line(exits, exit)) < sure_chi2;
    seed.store(targets.is_sure, one_if(is_sure));
    for_lanes_in(
        is_sure, [&](int own) { atomic_add(sorted.sure_seeds[sorted.place[own]], 1); }, exit);

    // This covers a Velo track that does not come from the origin, for which the two levers differ.
    constexpr float margin = 10 * mm;
    const Floats half_window =
        sqrt(select(is_sure, Floats{sure_chi2}, chi2_limit(signed_inverse_p)) / target.y_weight) + margin;
    const Floats scale = model().z_reference / target.y_lever;
    const auto [begin, end] =
        windows<YAxis>(sorted.bin_begin, 0, (target.y - half_window) * scale, (target.y + half_window) * scale);
    seed.store(targets.begin, begin);
    seed.store(targets.end, end);
  }

  struct ExitTest {
    const SortedExits& exits;
    Target target;
    float limit;
    float rival_limit;

    WINNOW_DEVICE Mask operator()(Lanes exit) const {
      const ExitLine line{exit.load(exits.x0), exit.load(exits.y0), exit.load(exits.tx), exit.load(exits.ty)};
      return target.chi2_of(line) < select(exit.load(exits.sure_seeds) != 0, Floats{rival_limit}, Floats{limit});
    }
  };

  WINNOW_DEVICE ExitTest test_for(int seed) const {
    const float limit = chi2_limit(seeds.signed_inverse_p[seed]);
    const float rival_limit = min(sure_chi2, limit);
    return {sorted,
            {targets.kink_z[seed], targets.kink_x[seed], targets.x_weight[seed], targets.y_lever[seed], seeds.y[seed],
             targets.y_weight[seed]},
            targets.is_sure[seed] != 0 ? rival_limit : limit,
            rival_limit};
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
    const auto widening = [&](const Column<float>& pull) {
      return clamp(fma(square(match.load(pull)) - square(hard_scatter_pull), ut_variance_per_chi2, 1.F), 1.F,
                   max_widening);
    };
    const Floats x_widening = widening(seed_matches.tx_pull);
    match.store(queries.slope_variance, x_widening * ut.y_slope_width.variance(signed_inverse_p));
    match.store(queries.shift_variance,
                x_widening * magnet.ut_width_given_slope.variance(signed_inverse_p) +
                    fma(square(magnet.ut_residual_per_slope), misaligned().tx, square(ut_alignment_error)));
    match.store(queries.y_variance,
                widening(seed_matches.y_pull) * magnet.ut_y_width_given_scifi.variance(signed_inverse_p) +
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
