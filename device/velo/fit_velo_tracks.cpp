#include "device/velo/fit_velo_tracks.h"

#include "device/kernel/kernel.h"
#include "device/velo/velo_filter.h"

namespace winnow {
namespace {

struct VeloFitter : Kernel<FitVeloTracks> {
  WINNOW_DEVICE Outcome run() const {
    if (!velo_states.resize(tracks.size()) || !velo_exits.resize(tracks.size())) return Outcome::overflow;

    team.once([&] { set_beam(velo_states, beam_of(tracks)); });
    const auto fit_to_beam = [&](Lanes track) {
      const VeloFilter filter = filter_of(select(track.active(), track.index(), Ints{0}));
      const VeloFilterState state = filter.at_beam(typical_inverse_p2(filter));
      track.store(velo_states.x, state.x);
      track.store(velo_states.y, state.y);
      track.store(velo_states.z, state.z);
      track.store(velo_states.tx, state.tx);
      track.store(velo_states.ty, state.ty);
      track.store(velo_states.var_position, state.var_position);
      track.store(velo_states.cov_position_slope, state.cov_position_slope);
      track.store(velo_states.var_slope, state.var_slope);
      return filter.is_forward();
    };
    if (!velo_exits.resize(team.compact_lanes(tracks.size(), fit_to_beam, velo_exits.velo_track))) {
      return Outcome::overflow;
    }

    team.for_each_lanes(velo_exits.size(), [&](Lanes exit) {
      const VeloFilter filter = filter_of(exit.load(velo_exits.velo_track));
      const VeloFilterState state = filter.at_exit(typical_inverse_p2(filter), kink_chi2);
      exit.store(velo_exits.x0, state.x - state.tx * state.z);
      exit.store(velo_exits.y0, state.y - state.ty * state.z);
      exit.store(velo_exits.tx, state.tx);
      exit.store(velo_exits.ty, state.ty);
      exit.store(velo_exits.first_z, filter.first_z());
      exit.store(velo_exits.last_z, state.z);
      exit.store(velo_exits.chi2_per_ndf, state.chi2 / to_float(filter.degrees_of_freedom()));
    });
    return Outcome::done;
  }

  WINNOW_DEVICE VeloFilter filter_of(Ints track) const {
    return {hits, tracks, track, {hit_error, plane_scattering, foil_scattering}};
  }

  WINNOW_DEVICE Floats typical_inverse_p2(const VeloFilter& filter) const {
    return filter.sine2() * square(GeV / typical_pt);
  }
};

}  // namespace

void FitVeloTracks::launch(const Launch& where) const { launch_kernel<VeloFitter>(*this, where); }

}  // namespace winnow
