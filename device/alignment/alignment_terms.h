// What each track adds to the alignment's normal equations.
//
// A track has a list of terms, which are its measurements and then the ways in which the magnet's model may be wrong.
// If something changes the terms' residuals by d, the track's χ² after a new fit changes by 2·dᵀg + dᵀWd. So the
// track's own parameters and its scattering are already accounted for in the `gradient` g and the `weight` W.
#pragma once

#include "device/event_model/tracks.h"

namespace winnow {

/// The magnet model's errors: departures from a long track's path, as factors of powers of the distance along z.
enum ModelError {
  ut_offset,
  ut_slope,
  scifi_slope,
  scifi_curvature,
  scifi_cubic,
  scifi_quartic,
  scifi_y,
  scifi_y_slope,
  scifi_y_curvature,
  model_errors
};

/// One row for each Velo track. It has no terms if it is not used.
struct AlignmentTracks : Table {
  static constexpr TableInfo info{.is_internal = true};
  WINNOW_TABLE(AlignmentTracks, velo_track_capacity);
  WINNOW_COLUMN(int, long_track);  // or `none`. Only a long track has the terms of the model's errors
  WINNOW_COLUMN(int, vertex);      // or `none`
  WINNOW_COLUMN(int, measurements);
  WINNOW_COLUMN(int, first_term);
  WINNOW_COLUMN(int, first_weight);
  // The model's errors depend on these three.
  WINNOW_COLUMN(float, tx);
  WINNOW_COLUMN(float, ty);
  WINNOW_COLUMN(float, signed_inverse_p);
  WINNOW_COLUMN(float, chi2);
  WINNOW_COLUMN(int, ndf);  // 0 if the fit was too bad to use
};

/// A measurement's residual grows by normal·d if its hit moves by d. That of a vertex has the ID 0.
struct AlignmentTerms : Table {
  static constexpr TableInfo info{.product = "alignment_terms", .is_internal = true};
  WINNOW_TABLE(AlignmentTerms, Capacity{.fixed = 512, .per_velo_byte = 1});
  WINNOW_COLUMN(int, id);
  WINNOW_COLUMNS(float, point, 3);
  WINNOW_COLUMNS(float, normal, 3);
  WINNOW_COLUMN(float, gradient);
};

/// Each track's W, as a lower triangle, row by row. An outlier's row and column are 0.
struct AlignmentWeights : Table {
  static constexpr TableInfo info{.product = "alignment_weights", .is_internal = true};
  WINNOW_TABLE(AlignmentWeights, Capacity{.fixed = 8192, .per_velo_byte = 20});
  WINNOW_COLUMN(float, weight);
};

/// The place of an entry in a symmetric matrix of which the lower triangle is kept.
WINNOW_HOST_DEVICE constexpr int triangle_place(int row, int column) {
  return row >= column ? row * (row + 1) / 2 + column : column * (column + 1) / 2 + row;
}

}  // namespace winnow
