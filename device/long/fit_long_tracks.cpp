// The magnet model gives a path from the Velo's line to the track's place in the SciFi. The filter follows the small
// departure from that path, which moves on straight lines but for one kink in the magnet. So it needs no field map,
// and single precision is enough.
#include "device/long/fit_long_tracks.h"

#include "device/kernel/kernel.h"
#include "device/primitives/kalman.h"
#include "device/tracking/beam_approach.h"
#include "device/tracking/long_path.h"
#include "device/tracking/scifi_search.h"
#include "device/tracking/seed_path.h"

namespace winnow {
namespace {

enum Parameter { x, tx, y, ty, signed_inverse_p, parameter_count };

// The starting errors must be wide enough to say nothing, and narrow enough for single precision.
WINNOW_DEVICE constexpr Resolution start_x{1 * mm, 5 * mm};
WINNOW_DEVICE constexpr Resolution start_y{5 * mm, 20 * mm};
WINNOW_DEVICE constexpr Resolution start_slope{10 * mrad, 50 * mrad};
WINNOW_DEVICE constexpr Resolution start_inverse_p{1e-3F, 0.05F};
constexpr int fitted_parameters = parameter_count;

/// The departure from the path at some z.
struct Departure : Kalman<Floats, parameter_count> {
  Floats z;

  WINNOW_DEVICE void move_to(Floats new_z) {
    shear(x, tx, new_z - z);
    shear(y, ty, new_z - z);
    z = new_z;
  }

  /// Adds a kink. `strength` is the variance of the scattering for this track, over that at 1 GeV and a right angle.
  WINNOW_DEVICE void scatter(float angle, Floats strength) {
    covariance(tx, tx) = fma(strength, square(angle), covariance(tx, tx));
    covariance(ty, ty) = fma(strength, square(angle), covariance(ty, ty));
  }

  WINNOW_DEVICE void cross(const ScatteringModel::Scatterer& scatterer, Floats strength) {
    move_to(scatterer.z);
    scatter(scatterer.angle, strength);
    covariance(x, x) = fma(strength, square(scatterer.angle * scatterer.length), covariance(x, x));
    covariance(y, y) = fma(strength, square(scatterer.angle * scatterer.length), covariance(y, y));
  }
};

struct LongTrackFitter : Kernel<FitLongTracks> {
  static constexpr int team_size = 64;
  static constexpr int max_registers = 128;

  struct Track {
    Ints velo_track;
    Ints velo_hit_count;
    ExitLine line;
    ScifiPath path;
    Floats strength_before;
    Floats strength_after;
    Ints measurements;
    Ints outlier;  // a SciFi layer, or `none`
  };

  WINNOW_DEVICE Outcome run() const {
    if (!fitted_tracks.resize(long_tracks.size())) return Outcome::overflow;
    team.for_each_lanes(long_tracks.size(), [&](Lanes row) {
      Track track = track_in(row);
      track.outlier = find_outlier(row, track);
      Departure fit = start(row, track);
      filter_scifi(row, track, fit);
      cross_magnet(track, fit);
      filter_ut(row, track, fit);
      fit.cross(material().before_ut, track.strength_before);
      filter_velo(track, fit);
      write(row, track, fit);
    });
    return Outcome::done;
  }

  WINNOW_DEVICE VeloPoints velo_point(const Track& track, Ints index) const {
    const Ints hit = gather(velo_tracks.hit.all(), index * velo_tracks.hit.stride() + track.velo_track);
    return points_of(velo_hits, hit);
  }

  WINNOW_DEVICE Track track_in(Lanes row) const {
    Track track{.velo_track = row.load_or_first(long_tracks.velo_track)};
    track.velo_hit_count = gather(velo_tracks.hit_count, track.velo_track);
    track.measurements = 2 * track.velo_hit_count;
    track.line = exit_line_through(velo_point(track, 0), velo_point(track, track.velo_hit_count - 1));
    const ExitLine& line = track.line;
    track.path = scifi_path_to(model(), line, row.load_or_first(long_tracks.x), row.load_or_first(long_tracks.z));
    const Floats inverse_p2 = square(signed_inverse_p_of(row.load_or_first(long_tracks.qop), *magnet_model, *polarity));
    track.strength_before = inverse_p2 * secant3(square(line.tx) + square(line.ty));
    track.strength_after = inverse_p2 * secant3(square(track.path.tx) + square(track.path.ty));
    return track;
  }

  WINNOW_DEVICE Departure start(Lanes row, const Track& track) const {
    const Floats z = row.load_or_first(long_tracks.z);
    const Floats t = z - model().z_reference;
    const Floats b = track.path.signed_inverse_p;
    return {{{0.F, row.load_or_first(long_tracks.tx) - track.path.tx_at(t),
              row.load_or_first(long_tracks.y) - track.path.y_at(t), row.load_or_first(long_tracks.ty) - track.path.ty,
              signed_inverse_p_of(row.load_or_first(long_tracks.qop), *magnet_model, *polarity) - b},
             {start_x.variance(b), start_slope.variance(b), start_y.variance(b), start_slope.variance(b),
              start_inverse_p.variance(b)}},
            z};
  }

  WINNOW_DEVICE ScifiSearch scifi() const {
    return {scifi_hits, *magnet_model, *scifi_geometry, scifi_alignment_error};
  }

  /// The layer of the SciFi hit that adds most to the χ² of a parabola in x and a line in y, or `none` if that is at
  /// most `outlier_chi2`. The filter cannot tell, since it blames a wrong first hit on those that follow.
  WINNOW_DEVICE Ints find_outlier(Lanes row, const Track& track) const {
    using Fit = Kalman<Floats, parameter_count>;
    const ScifiSearch search = scifi();
    const Floats b = track.path.signed_inverse_p;
    const Floats slope_variance = start_slope.variance(b) * square(search.half_length());
    Fit fit({0.F, 0.F, 0.F, 0.F, 0.F},
            {start_x.variance(b), slope_variance, start_y.variance(b), slope_variance, model().hit_width.variance(b)});
    const auto for_hits = [&](auto&& visit) {
      WINNOW_NO_UNROLL
      for (int layer = 0; layer < scifi_layers; ++layer) {
        const Ints hit = row.load_or_first(long_tracks.scifi_hit[layer]);
        const float u = search.t_of(layer) / search.half_length();
        const float dxdy = search.geometry(layer).dxdy;
        const Floats variance = search.hit_variance(b) + search.excess_of(hit);
        const Fit::Prediction expected = fit.predict({1.F, u, -dxdy, -dxdy * u, u * u}, variance);
        visit(layer, hit != none, expected, search.exact_residual(layer, hit, track.path) - expected.value, variance);
      }
    };
    for_hits([&](int /*layer*/, Mask exists, const Fit::Prediction& expected, Floats residual, Floats /*variance*/) {
      fit.absorb(expected, residual, exists);
    });

    // The fit has followed each hit, so the variance of its residual is the hit's less the fit's.
    constexpr float min_share_left = 0.1F;
    Ints outlier = none;
    Floats worst = outlier_chi2;
    for_hits([&](int layer, Mask exists, const Fit::Prediction& expected, Floats residual, Floats variance) {
      const Floats chi2 = square(residual) / max(2.F * variance - expected.variance, min_share_left * variance);
      outlier = select(exists && chi2 > worst, Ints{layer}, outlier);
      worst = select(exists, max(chi2, worst), worst);
    });
    return outlier;
  }

  WINNOW_DEVICE void filter_scifi(Lanes row, Track& track, Departure& fit) const {
    const ScifiSearch search = scifi();
    for (int layer = scifi_layers - 1; layer >= 0; --layer) {
      const Ints hit = select(track.outlier == layer, Ints{none}, row.load_or_first(long_tracks.scifi_hit[layer]));
      // The fibres lean, so a departure in y moves the hit along the track.
      const float dxdy = search.geometry(layer).dxdy;
      fit.move_to(search.geometry(layer).z);
      const Floats lean = fit.state[y] * search.geometry(layer).dzdy * track.path.tx;
      fit.measure(x, y, -dxdy, search.exact_residual(layer, hit, track.path) - lean,
                  search.excess_of(hit) + (square(scifi_error) + square(scifi_alignment_error)), hit != none);
      fit.scatter(material().scifi_layer, track.strength_after);
      track.measurements += count_of(hit);
    }
  }

  /// Crosses the magnet as one kink, which changes the sine of the angle in proportion to the signed 1/p.
  WINNOW_DEVICE void cross_magnet(const Track& track, Departure& fit) const {
    constexpr float min_inverse_p = 1e-5F;
    const Floats before = track.line.tx;
    const Floats after = track.path.tx;
    const Floats b = track.path.signed_inverse_p;
    const Floats sine_change = after / sqrt(1.F + square(after)) - before / sqrt(1.F + square(before));
    const Floats kick =
        select(abs(b) > min_inverse_p, sine_change / b, Floats{model().typical_offset * model().slope[0]});

    fit.cross(material().before_scifi, track.strength_after);
    fit.move_to(model().z_reference - 1 / model().slope[0]);
    fit.scale(tx, 1.F / secant3(square(after)));
    fit.shear(tx, signed_inverse_p, -kick);
    fit.scale(tx, secant3(square(before)));
    fit.covariance(x, x) += model_x.variance(b);
    fit.covariance(y, y) += model_y.variance(b);
  }

  WINNOW_DEVICE void filter_ut(Lanes row, Track& track, Departure& fit) const {
    const UtModelPath path(magnet_model->ut, track.line, track.path.signed_inverse_p);
    for (int layer = ut_layers - 1; layer >= 0; --layer) {
      const auto [layer_z, dxdy] = ut_geometry->layer[layer];
      const Ints hit = ut_hits.size() != 0 ? row.load_or_first(long_tracks.ut_hit[layer]) : Ints{none};
      const Floats z = select(hit != none, gather(ut_hits.z0, max(hit, 0)), Floats{layer_z});
      fit.move_to(z);
      fit.measure(x, y, -dxdy, gather(ut_hits.x0, max(hit, 0)) - path.x0_at(z, dxdy),
                  square(ut_error) + square(ut_alignment_error), hit != none);
      fit.scatter(material().ut_layer, track.strength_before);
      track.measurements += count_of(hit);
    }
  }

  WINNOW_DEVICE void filter_velo(const Track& track, Departure& fit) const {
    for (int index = highest(track.velo_hit_count) - 1; index >= 0; --index) {
      // A lane with fewer hits waits where it is.
      const Mask has_hit = index < track.velo_hit_count;
      const VeloPoints hit = velo_point(track, min(Ints{index}, track.velo_hit_count - 1));
      const Departure waiting = fit;
      fit.move_to(hit.z);
      fit.measure(x, y, 0, hit.x - fma(track.line.tx, hit.z, track.line.x0), square(velo_error), true);
      fit.measure(y, x, 0, hit.y - fma(track.line.ty, hit.z, track.line.y0), square(velo_error), true);
      fit.scatter(material().velo_module, track.strength_before);
      if (all(has_hit)) continue;
      fit.keep_where(has_hit, waiting);
      fit.z = select(has_hit, fit.z, waiting.z);
    }
  }

  /// Stores the state at the closest approach to the beam.
  WINNOW_DEVICE void write(Lanes row, const Track& track, Departure& fit) const {
    constexpr float min_slope2 = 1e-10F;
    const Floats slope_x = track.line.tx + fit.state[tx];
    const Floats slope_y = track.line.ty + fit.state[ty];
    const auto place = [&](Parameter axis) {
      return fit.state[axis] +
             (axis == x ? fma(track.line.tx, fit.z, track.line.x0) : fma(track.line.ty, fit.z, track.line.y0));
    };
    const Floats slope2 = max(square(slope_x) + square(slope_y), min_slope2);
    const Floats z = fit.z + step_to_beam(beam_of(velo_tracks), place(x), place(y), fit.z, slope_x, slope_y);
    fit.move_to(min(fit.z, z + foil_radius / sqrt(slope2)));
    fit.scatter(material().velo_foil, track.strength_before);
    fit.move_to(z);

    const Floats fitted_inverse_p = track.path.signed_inverse_p + fit.state[signed_inverse_p];
    FittedTracks& out = fitted_tracks;
    row.store(out.x, place(x));
    row.store(out.y, place(y));
    row.store(out.z, z);
    row.store(out.tx, slope_x);
    row.store(out.ty, slope_y);
    row.store(out.qop, qop_of(fitted_inverse_p, *magnet_model, *polarity));
    row.store(out.var_x, fit.covariance(x, x));
    row.store(out.cov_x_tx, fit.covariance(x, tx));
    row.store(out.var_tx, fit.covariance(tx, tx));
    row.store(out.var_y, fit.covariance(y, y));
    row.store(out.cov_y_ty, fit.covariance(y, ty));
    row.store(out.var_ty, fit.covariance(ty, ty));
    row.store(
        out.var_qop,
        (fit.covariance(signed_inverse_p, signed_inverse_p) + square(model_error * fitted_inverse_p)) / square(GeV));
    row.store(out.field_offset, 0.F);
    row.store(out.chi2, fit.chi2);
    row.store(out.ndf, track.measurements - fitted_parameters);
  }

  WINNOW_DEVICE const PathModel& model() const { return magnet_model->scifi; }
  WINNOW_DEVICE const ScatteringModel& material() const { return *scattering_model; }
};

}  // namespace

void FitLongTracks::launch(const Launch& where) const { launch_kernel<LongTrackFitter>(*this, where); }

}  // namespace winnow
