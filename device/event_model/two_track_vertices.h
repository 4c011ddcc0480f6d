#pragma once

#include "device/event_model/table.h"

namespace winnow {

/// Pairs of tracks, in order of the first track and then of the second, which is in a later row.
struct TwoTrackVertices : Table {
  static constexpr TableInfo info{.product = "vertices",
                                  .links_into = "long_tracks pvs",
                                  .candidate = "two_track",
                                  .parts = "track",
                                  .is_remade = true};
  WINNOW_TABLE(TwoTrackVertices, Capacity{.fixed = 256, .per_velo_byte = 0.05F, .power = 2});
  WINNOW_COLUMNS(int, track, 2, .alias = "first_track second_track");
  WINNOW_COLUMN(int, primary_vertex, .alias = "pv");  // or `none`
  WINNOW_COLUMN(float, x, .unit = "mm");
  WINNOW_COLUMN(float, y, .unit = "mm");
  WINNOW_COLUMN(float, z, .unit = "mm");
  WINNOW_COLUMN(float, var_x, .unit = "mm²", .is_internal = true);
  WINNOW_COLUMN(float, cov_xy, .unit = "mm²", .is_internal = true);
  WINNOW_COLUMN(float, var_y, .unit = "mm²", .is_internal = true);
  WINNOW_COLUMN(float, cov_xz, .unit = "mm²", .is_internal = true);
  WINNOW_COLUMN(float, cov_yz, .unit = "mm²", .is_internal = true);
  WINNOW_COLUMN(float, var_z, .unit = "mm²", .is_internal = true);
  WINNOW_COLUMN(float, chi2);                // with one degree of freedom
  WINNOW_COLUMN(float, doca, .unit = "mm");  // the distance of closest approach of the tracks
  /// What the field has added to each track's dx/dz by the vertex.
  WINNOW_COLUMNS(float, field_slope, 2);
};

/// Two vertices with no track in common.
struct VertexPairs : Table {
  static constexpr TableInfo info{.candidate = "vertex_pair", .parts = "vertex", .is_remade = true};
  WINNOW_TABLE(VertexPairs, Capacity{.fixed = 256, .per_velo_byte = 0.02F, .power = 3});
  WINNOW_COLUMNS(int, vertex, 2, .alias = "first_vertex second_vertex");
};

}  // namespace winnow
