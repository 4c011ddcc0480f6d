// A fitted track as the straight line that it is near the beam.
#pragma once

#include "device/event_model/tracks.h"
#include "device/primitives/vector3.h"

namespace winnow {

/// The track in the xz or the yz plane.
struct TrackProjection {
  Floats position;
  Floats slope;
  Floats var_position;
  Floats cov_position_slope;
  Floats var_slope;

  WINNOW_DEVICE TrackProjection moved(Floats dz) const {
    const Floats covariance = fma(dz, var_slope, cov_position_slope);
    return {fma(dz, slope, position), slope, fma(dz, cov_position_slope + covariance, var_position), covariance,
            var_slope};
  }
};

struct StraightTrack {
  TrackProjection x;
  TrackProjection y;
  Floats z;

  WINNOW_DEVICE Vector3 point() const { return {x.position, y.position, z}; }
  WINNOW_DEVICE Vector3 direction() const { return {x.slope, y.slope, 1.F}; }
  WINNOW_DEVICE StraightTrack at(Floats new_z) const { return {x.moved(new_z - z), y.moved(new_z - z), new_z}; }
};

/// A fitted track in each lane. `read(column)` gives the column's value there.
template <class Read>
WINNOW_DEVICE StraightTrack straight_track(const FittedTracks& tracks, Read read) {
  return {{read(tracks.x), read(tracks.tx), read(tracks.var_x), read(tracks.cov_x_tx), read(tracks.var_tx)},
          {read(tracks.y), read(tracks.ty), read(tracks.var_y), read(tracks.cov_y_ty), read(tracks.var_ty)},
          read(tracks.z)};
}

}  // namespace winnow
