// The field before the UT moves a track by about 24 mm / p. Any hit of an x layer within that reach is a guess at the
// momentum, and predicts the other three layers to about a millimetre.
#include "device/ut/find_upstream_tracks.h"

#include "device/kernel/kernel.h"
#include "device/primitives/bins.h"
#include "device/primitives/symmetric3.h"

namespace winnow {
namespace {

using XAxis = UtHits::XAxis;

constexpr int first_layer = 0;
constexpr int last_layer = ut_layers - 1;
/// The sensors of a layer lie within this distance of its mean z.
constexpr float stagger = 8 * mm;
/// A track at the momentum threshold is searched for this many standard deviations beyond its mean offset.
constexpr float threshold_sigmas = 1.5F;

/// A track's line from the Velo, and how the field leads away from it.
struct Track {
  float x0;
  float y0;
  float tx;
  float ty;
  float max_bend;
  float bend_per_offset;
  float slope;
  float curvature;
};

struct Candidate {
  std::array<int, ut_layers> hit{none, none, none, none};
  int hit_count = 0;
  float bend = 0;
  float offset = 0;
  float chi2 = infinity;
  float score = infinity;
};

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
    const Track track = track_of(exit);
    Candidate winner;
    try_seeds_in<last_layer>(track, winner);
    if (winner.hit_count < ut_layers) try_seeds_in<first_layer>(track, winner);

    for (int layer = 0; layer < ut_layers; ++layer) best.hit[layer][exit] = winner.hit[layer];
    best.bend[exit] = winner.bend;
    best.offset[exit] = winner.offset;
    best.chi2[exit] = winner.chi2;
    return winner.chi2 < max_chi2 && abs(winner.bend) < track.max_bend;
  }

  WINNOW_DEVICE Track track_of(int exit) const {
    const float tx = exits.tx[exit];
    const float ty = exits.ty[exit];
    const float slope2 = square(tx) + square(ty);
    // So near the Velo, the shape of the path hardly depends on the momentum.
    const EvenTerms<float> terms(tx, ty, 0.F);
    return {.x0 = exits.x0[exit],
            .y0 = exits.y0[exit],
            .tx = tx,
            .ty = ty,
            .max_bend = min(GeV / min_pt * sqrt(slope2 / (1 + slope2)), GeV / min_p),
            .bend_per_offset = terms.sum(model().bend_per_offset),
            .slope = terms.sum(model().slope),
            .curvature = terms.sum(model().curvature)};
  }

  template <int SeedLayer>
  WINNOW_DEVICE void try_seeds_in(const Track& track, Candidate& winner) const {
    const float max_offset = track.max_bend / abs(track.bend_per_offset) +
                             threshold_sigmas * sqrt(model().offset_width.variance(track.max_bend));
    const float seed_shape = shape(track, SeedLayer);
    for_hits_near(track, SeedLayer, 0.F, max_offset * seed_shape, y_reach(track.max_bend), [&](int seed, float apart) {
      const float offset = apart / seed_shape;
      const Candidate candidate = follow<SeedLayer>(track, seed, offset);
      if (candidate.score < winner.score) winner = candidate;
    });
  }

  /// Takes the nearest hit in each other layer, and fits the offset, an extra slope, and a shift in y.
  template <int SeedLayer>
  WINNOW_DEVICE Candidate follow(const Track& track, int seed, float offset) const {
    const float bend = rough_bend(track, offset);
    const float hit_variance = model().hit_width.variance(bend);
    const float slope_variance = model().slope_width.variance(bend);
    const float y_variance = model().y_width.variance(bend);

    Candidate candidate;
    LinearFit3<float> fit({0.F, 1 / slope_variance, 1 / y_variance});
    WINNOW_UNROLL
    for (int step = 0; step < ut_layers; ++step) {
      const int layer = SeedLayer == first_layer ? step : last_layer - step;
      const auto [z, dxdy] = conditions.ut.layer[layer];
      const float lever = z - conditions.ut.layer[SeedLayer].z;
      const float reach =
          window_sigmas * sqrt(2 * hit_variance + slope_variance * square(lever) + y_variance * square(dxdy));
      float residual = 0;
      if (layer == SeedLayer) {
        candidate.hit[layer] = seed;
      } else {
        residual = infinity;
        for_hits_near(track, layer, offset * shape(track, layer), reach, y_reach(bend), [&](int hit, float apart) {
          if (abs(apart) >= abs(residual)) return;
          residual = apart;
          candidate.hit[layer] = hit;
        });
      }
      if (candidate.hit[layer] != none) {
        fit.add(shape(track, layer), z - model().z_reference, -dxdy, residual, 1 / hit_variance);
        ++candidate.hit_count;
      }
      if (candidate.hit_count < step) return {};
    }

    const auto [unknowns, chi2] = fit.solve();
    candidate.offset = offset + unknowns[0];
    candidate.bend = candidate.offset * track.bend_per_offset + model().bend_per_slope * unknowns[1];
    candidate.chi2 = chi2 + missing_hit_chi2 * to_float(ut_layers - candidate.hit_count);
    // Wide errors make any χ² small, so candidates are compared by likelihood.
    candidate.score = candidate.chi2 + log(hit_variance * slope_variance * y_variance);
    return candidate;
  }

  /// Calls `visit(hit, apart)` for each hit that lies within `reach` of `offset` from the track, and at its height.
  template <class Visit>
  WINNOW_DEVICE void for_hits_near(const Track& track, int layer, float offset, float reach, float reach_in_y,
                                   Visit&& visit) const {
    const auto [z, dxdy] = conditions.ut.layer[layer];
    // The track in the coordinate that the strips measure.
    const float u0 = track.x0 - dxdy * track.y0 + offset;
    const float tu = track.tx - dxdy * track.ty;
    const float y = fma(track.ty, z, track.y0);
    const float centre = fma(tu, z, u0);
    const float half_width = reach + stagger * abs(tu);
    const auto [begin, end] = window<XAxis>(hits.bin_begin, layer, centre - half_width, centre + half_width);
    const float half_height = reach_in_y + stagger * abs(track.ty);

    sweep(begin, end, [&](Lanes hit) {
      const Floats apart = hit.load(hits.x0) - fma(tu, hit.load(hits.z0), u0);
      const Floats y_begin = hit.load(hits.y_begin);
      const Floats y_end = hit.load(hits.y_end);
      const Mask is_at_height = min(y_begin, y_end) < y + half_height && max(y_begin, y_end) > y - half_height;
      for_lanes_in(hit.active() && abs(apart) < reach && is_at_height, visit, hit.index(), apart);
    });
  }

  /// The offset in a layer, for an offset of 1 in the middle.
  WINNOW_DEVICE float shape(const Track& track, int layer) const {
    return polynomial(conditions.ut.layer[layer].z - model().z_reference, 1.F, track.slope, track.curvature);
  }

  /// For the errors. Scattering can hide some of the offset, so this errs towards a low momentum.
  WINNOW_DEVICE float rough_bend(const Track& track, float offset) const {
    constexpr float share_of_threshold = 0.25F;
    return min(fma(share_of_threshold, track.max_bend, abs(offset * track.bend_per_offset)), track.max_bend);
  }

  WINNOW_DEVICE float y_reach(float bend) const {
    constexpr float y_sigmas = 2;
    return y_sigmas * sqrt(model().y_width.variance(bend));
  }

  WINNOW_DEVICE const PathModel& model() const { return conditions.magnet.ut; }
};

}  // namespace

void FindUpstreamTracks::launch(const Launch& where) const { launch_kernel<UpstreamFinder>(*this, where); }

}  // namespace winnow
