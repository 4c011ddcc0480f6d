// The seed fixes a point in the magnet, through which the track came. It is a daughter of something from the origin, so
// its line there passes near the origin too.
#include "device/downstream/point_seeds_at_ut.h"

#include "device/kernel/kernel.h"
#include "device/primitives/loops.h"
#include "device/primitives/network.h"
#include "device/tracking/seed_errors.h"
#include "device/tracking/seed_path.h"

namespace winnow {
namespace {

constexpr float min_miss_distance = 8 * mm;
/// The error of a seed's dy/dz as a measure of dy/dz before the magnet.
WINNOW_DEVICE constexpr Resolution ty_error{0.9F * mrad, 4.5F * mrad};

struct SeedPointer : Kernel<PointSeedsAtUt> {
  WINNOW_DEVICE Outcome run() const {
    UtPredictions& queries = downstream_ut_queries;
    if (!uses.resize(seeds.size()) || !queries.resize(seeds.size())) return Outcome::overflow;
    fill(team, seeds.size(), uses.is_long, 0);
    team.for_each(long_tracks.size(), [&](int track) {
      if (const int seed = long_tracks.seed[track]; seed != none) uses.is_long[seed] = 1;
    });
    const auto is_free = [&](Lanes seed) {
      return seed.load(uses.is_long) == 0 && abs(seed.load(seeds.signed_inverse_p)) * min_p < GeV &&
             probability(seed.load(seeds.log_odds)) >= min_probability;
    };
    if (!queries.resize(team.compact_lanes(seeds.size(), is_free, queries.seed))) return Outcome::overflow;
    team.for_each_lanes(queries.size(), [&](Lanes query) { point(query); });
    return Outcome::done;
  }

  WINNOW_DEVICE void point(Lanes query) const {
    UtPredictions& queries = downstream_ut_queries;
    const PathModel& scifi = magnet_model->scifi;
    const PathModel& ut = magnet_model->ut;
    const Ints seed = query.load_or_first(queries.seed);
    const Pointing pointing =
        pointing_of(scifi, seeds, [&](const Column<float>& column) { return gather(column, seed); });
    const ExitLine& line = pointing.line;
    const ScifiPath expected(scifi, line, pointing.offset);
    const Floats signed_inverse_p = expected.signed_inverse_p;
    const EvenTerms<Floats> terms(line.tx, line.ty, signed_inverse_p);
    const Floats offset = signed_inverse_p * terms.sum(ut.offset_per_bend);
    const Floats kink_z = scifi.z_reference - 1.F / pointing.slope;
    const Floats to_kink = kink_z - ut.z_reference;
    const Floats miss_variance = Resolution{min_miss_distance, miss_distance}.variance(signed_inverse_p);
    const SeedVariances misaligned(scifi_alignment_error);

    query.store(queries.x, fma(line.tx, ut.z_reference, offset));
    query.store(queries.tx, fma(offset, terms.sum(ut.slope), line.tx));
    query.store(queries.curvature, offset * ut.curvature[0]);
    query.store(queries.signed_inverse_p, signed_inverse_p);
    query.store(queries.slope_per_shift, -1.F / to_kink);
    query.store(queries.shift_variance, miss_variance * square(to_kink / kink_z));
    query.store(queries.slope_variance,
                (magnet_model->slope_width_given_ut.variance(signed_inverse_p) + misaligned.tx) /
                        square(to_kink * pointing.slope) +
                    ut.y_slope_width.variance(signed_inverse_p));

    // dy/dz is a weighted mean of the seed's own slope and that of the line from the origin.
    const float lever = scifi.z_reference - ut.z_reference;
    const Floats prior = miss_variance * (1 / square(scifi.z_reference));
    const Floats ty_variance = ty_error.variance(signed_inverse_p) + misaligned.ty;
    const Floats seed_weight = prior / (prior + ty_variance);
    const Floats extra_ty = seed_weight * (gather(seeds.ty, seed) - expected.ty);
    query.store(queries.y, line.ty * ut.z_reference - extra_ty * lever);
    query.store(queries.ty, line.ty + extra_ty);
    query.store(queries.y_variance, seed_weight * ty_variance * square(lever));
  }
};

}  // namespace

void PointSeedsAtUt::launch(const Launch& where) const { launch_kernel<SeedPointer>(*this, where); }

}  // namespace winnow
