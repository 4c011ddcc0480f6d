#include "device/velo/refit_velo_tracks.h"

#include "device/kernel/kernel.h"
#include "device/velo/velo_filter.h"

namespace winnow {
namespace {

struct VeloRefitter : Kernel<RefitVeloTracks> {
  static constexpr int team_size = 64;

  WINNOW_DEVICE Outcome run() const {
    if (!fitted_tracks.resize(long_tracks.size())) return Outcome::overflow;

    team.for_each_lanes(long_tracks.size(), [&](Lanes track) {
      const VeloFilter filter{
          hits, velo_tracks, track.load(long_tracks.velo_track), {hit_error, plane_scattering, foil_scattering}};
      const Floats qop = track.load(long_tracks.qop);
      const VeloFilterState state = filter.at_beam(square(qop * GeV));
      track.store(fitted_tracks.x, state.x);
      track.store(fitted_tracks.y, state.y);
      track.store(fitted_tracks.z, state.z);
      track.store(fitted_tracks.tx, state.tx);
      track.store(fitted_tracks.ty, state.ty);
      track.store(fitted_tracks.qop, qop);
      track.store(fitted_tracks.var_x, state.var_position);
      track.store(fitted_tracks.cov_x_tx, state.cov_position_slope);
      track.store(fitted_tracks.var_tx, state.var_slope);
      track.store(fitted_tracks.var_y, state.var_position);
      track.store(fitted_tracks.cov_y_ty, state.cov_position_slope);
      track.store(fitted_tracks.var_ty, state.var_slope);
      track.store(fitted_tracks.var_qop, magnet_model->scifi.bend_width.variance(qop * GeV) / square(GeV));
      track.store(fitted_tracks.field_offset, 0.F);
      track.store(fitted_tracks.chi2, state.chi2);
      track.store(fitted_tracks.ndf, filter.degrees_of_freedom());
    });
    return Outcome::done;
  }
};

}  // namespace

void RefitVeloTracks::launch(const Launch& where) const { launch_kernel<VeloRefitter>(*this, where); }

}  // namespace winnow
