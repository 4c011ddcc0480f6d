// Tracks in the SciFi alone, and the steps that lead from them to long and downstream tracks.
#pragma once

#include "device/event_model/tracks.h"

namespace winnow {

/// States are at the SciFi model's reference plane, and `signed_inverse_p` is that of a particle from the origin.
struct ScifiSeeds : Table {
  static constexpr TableInfo info{.product = "scifi_seeds", .is_internal = true};
  /// Higher odds say no more about a seed.
  static constexpr float sure_log_odds = 8;

  WINNOW_TABLE(ScifiSeeds, seed_capacity);
  WINNOW_COLUMNS(int, hit, scifi_layers);  // or `none`
  WINNOW_COLUMN(int, velo_track);          // from which the forward tracking found it, or `none`
  WINNOW_COLUMN(float, x);
  WINNOW_COLUMN(float, y);
  WINNOW_COLUMN(float, tx);
  WINNOW_COLUMN(float, ty);
  WINNOW_COLUMN(float, curvature);  // the factors of z² and z³ in x
  WINNOW_COLUMN(float, cubic);
  WINNOW_COLUMN(float, signed_inverse_p);
  WINNOW_COLUMN(float, x_chi2);
  WINNOW_COLUMN(float, y_chi2);
  WINNOW_COLUMN(float, log_odds);  // of being no ghost
  WINNOW_COLUMN(int, x_hits);
  WINNOW_COLUMN(int, stereo_hits);
  // The layers without a hit that were dead where the seed crossed them.
  WINNOW_COLUMN(int, dead_x_layers);
  WINNOW_COLUMN(int, dead_stereo_layers);
};

/// Pairs of a seed and a Velo track that could be one particle. The pulls are of the seed about the Velo's prediction.
struct SeedMatches : Table {
  WINNOW_TABLE(SeedMatches, match_capacity);
  WINNOW_COLUMN(int, seed);
  WINNOW_COLUMN(int, velo_exit);
  WINNOW_COLUMN(float, signed_inverse_p);
  WINNOW_COLUMN(float, tx_pull);
  WINNOW_COLUMN(float, y_pull);
  WINNOW_COLUMN(float, ty_pull);
  WINNOW_COLUMN(float, curvature_pull);
};

/// Where to look in the UT for the hits of a seed's particle. States are at the UT model's reference plane.
struct UtPredictions : Table {
  WINNOW_TABLE(UtPredictions, match_capacity);
  WINNOW_COLUMN(int, seed);
  WINNOW_COLUMN(float, x);
  WINNOW_COLUMN(float, y);
  WINNOW_COLUMN(float, tx);
  WINNOW_COLUMN(float, ty);
  WINNOW_COLUMN(float, curvature);
  WINNOW_COLUMN(float, signed_inverse_p);
  /// If the track is shifted in x, its slope changes by this much for each mm.
  WINNOW_COLUMN(float, slope_per_shift);
  WINNOW_COLUMN(float, shift_variance);
  WINNOW_COLUMN(float, slope_variance);  // for a known shift
  WINNOW_COLUMN(float, y_variance);
};

/// One row for each query: the best UT hits, and how far from it they put the track. Without hits, the numbers are
/// 0, but for the dead layers.
struct UtMatches : Table {
  WINNOW_TABLE(UtMatches, match_capacity);
  WINNOW_COLUMNS(int, hit, ut_layers);  // or `none`
  WINNOW_COLUMN(int, hit_count);
  WINNOW_COLUMN(int, dead_layers);  // those without a hit that were dead where the track crossed them
  WINNOW_COLUMN(int, taken_hits);   // those that are on long tracks too
  WINNOW_COLUMN(float, shift);
  WINNOW_COLUMN(float, slope);  // the change in dx/dz, beyond what the shift brings
  WINNOW_COLUMN(float, y_shift);
  WINNOW_COLUMN(float, chi2);  // without the χ² of the shift itself
};

}  // namespace winnow
