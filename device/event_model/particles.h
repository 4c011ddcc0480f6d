// Whatever a decay is made of: tracks under a hypothesis, photons, jets, and composites of those.
#pragma once

#include "device/event_model/table.h"

namespace winnow {

struct Particles : Table {
  static constexpr TableInfo info{.candidate = "particle", .is_remade = true};
  static constexpr int max_children = 4;
  static constexpr int max_leaves = 8;
  /// The columns of `state`. The point is a composite's vertex, and any point on a track's line.
  enum State { px, py, pz, mass, x, y, z, state_columns };
  /// The columns of `vertex_error`.
  enum VertexError { var_x, cov_xy, var_y, cov_xz, cov_yz, var_z, vertex_columns };
  /// The columns of `line_error`: the covariances of its line at that z, the variance of p over p², and for a
  /// downstream track the `field_offset` of `FittedTracks`.
  enum LineError { xx, xy, yy, tx_x, tx_y, ty_x, ty_y, tx_tx, tx_ty, ty_ty, relative_p, field_offset, line_columns };

  WINNOW_TABLE(Particles, Capacity{.fixed = 64, .per_velo_byte = 0.006F, .power = 2});
  /// Rows of the lists that it was made from, then `none`. A track's or a photon's own row is the first.
  WINNOW_COLUMNS(int, child, max_children, .alias = "child_0 child_1 child_2 child_3");
  /// The rows of all its tracks and photons, in the order of the descriptors, then `none`.
  WINNOW_COLUMNS(int, leaf, max_leaves);
  WINNOW_COLUMN(int, pid);  // 0 for a composite without a name
  WINNOW_COLUMN(int, charge);
  WINNOW_COLUMNS(float, state, state_columns, .alias = "px py pz mass x y z");
  WINNOW_COLUMN(float, doca, .unit = "mm");           // the largest distance of closest approach between two children
  WINNOW_COLUMN(float, chi2);                         // of the vertex, with 2 degrees of freedom for each leg, less 3
  WINNOW_COLUMN(int, primary_vertex, .alias = "pv");  // or `none`
  WINNOW_COLUMNS(float, vertex_error, vertex_columns, .alias = "var_x cov_xy var_y cov_xz cov_yz var_z");
  WINNOW_COLUMNS(float, line_error, line_columns);
};

}  // namespace winnow
