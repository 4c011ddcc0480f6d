#pragma once

#include "device/event_model/table.h"

namespace winnow {

/// Pairs of tracks, in order of the first track and then of the second, which is in a later row.
struct TwoTrackVertices : Table {
  WINNOW_TABLE(TwoTrackVertices, Capacity{.fixed = 256, .per_velo_byte = 0.05F, .power = 2});
  WINNOW_COLUMNS(int, track, 2);
  WINNOW_COLUMN(int, primary_vertex);  // or `none`
  WINNOW_COLUMN(float, x);
  WINNOW_COLUMN(float, y);
  WINNOW_COLUMN(float, z);
  WINNOW_COLUMN(float, var_x);
  WINNOW_COLUMN(float, cov_xy);
  WINNOW_COLUMN(float, var_y);
  WINNOW_COLUMN(float, cov_xz);
  WINNOW_COLUMN(float, cov_yz);
  WINNOW_COLUMN(float, var_z);
  WINNOW_COLUMN(float, chi2);  // with one degree of freedom
  WINNOW_COLUMN(float, doca);  // the distance of closest approach of the tracks
  /// What the field has added to each track's dx/dz by the vertex.
  WINNOW_COLUMNS(float, field_slope, 2);
};

/// Two vertices with no track in common.
struct VertexPairs : Table {
  WINNOW_TABLE(VertexPairs, Capacity{.fixed = 256, .per_velo_byte = 0.02F, .power = 3});
  WINNOW_COLUMNS(int, vertex, 2);
};

}  // namespace winnow
