#pragma once

#include <cstdint>

#include "device/conditions/magnet_model.h"
#include "device/conditions/scifi_geometry.h"
#include "device/event_model/seeds.h"
#include "device/event_model/tracks.h"
#include "device/kernel/algorithm.h"

namespace winnow {

struct MatchScores : Table {
  WINNOW_TABLE(MatchScores, match_capacity);
  WINNOW_COLUMN(float, score);  // lower is better; infinite for a ghost
  WINNOW_COLUMN(float, rough_chi2);
  /// In the rough χ², over the best other match of its seed, and those of its Velo track with each charge.
  WINNOW_COLUMNS(float, lead, 3);
  WINNOW_COLUMNS(int, claim_row, 2);  // of its seed and its Velo track
  WINNOW_COLUMN(int, kept);
};

/// One row for each charge of each row of `EndVeloStates`, and then one for each seed.
struct MatchClaims : Table {
  WINNOW_TABLE(MatchClaims, match_capacity);
  WINNOW_COLUMN(int, claim);
  // By the rough χ².
  WINNOW_COLUMN(std::uint64_t, best);
  WINNOW_COLUMN(std::uint64_t, second);
};

/// One row for each match of a seed with a Velo track.
struct LongFeatures : Table {
  static constexpr TableInfo info{.is_internal = true};

  WINNOW_TABLE(LongFeatures, match_capacity);
  WINNOW_FEATURES(
      "log_inverse_p log_slope2 tx_pull y_pull ty_pull curvature_pull x_chi y_chi x_hits stereo_hits log_velo_hits "
      "log_beam_distance2 log_event_tracks log_ut_radius2 "
      "log_velo_chi2 velo_last_z log_velo_last_radius2 seed_log_odds outward_tx_pull outward_curvature_pull "
      "velo_first_z log_velo_first_radius2 ty_pull_along_y "
      "ut_hits ut_chi ut_shift_pull ut_y_pull outward_ut_shift_pull ut_slope_pull lead_in_seed lead_in_velo "
      "lead_in_other_charge ut_shift_along_kink ut_y_along_kink ut_slope_along_kink is_forward_pair "
      "has_forward_rival");
};

struct SelectLongTracks {
  WINNOW_ALGORITHM(SelectLongTracks,
                   "Rejects ghosts by a network, and keeps the best match of each seed and Velo track");
  WINNOW_INPUT(VeloTracks, velo_tracks);
  WINNOW_INPUT(EndVeloStates, exits, links(velo_track, velo_tracks));
  WINNOW_INPUT(ScifiSeeds, seeds);
  WINNOW_INPUT(SeedMatches, matches, links(seed, seeds), links(velo_exit, exits));
  WINNOW_INPUT(UtPredictions, queries, follows(matches));
  WINNOW_OPTIONAL_INPUT(UtMatches, answers, follows(queries));
  WINNOW_OUTPUT(LongTracks, long_tracks, links(velo_track, velo_tracks), links(seed, seeds), links(ut_hit, answers.hit),
                links(scifi_hit, seeds.hit));
  WINNOW_OUTPUT(GhostProbabilities, long_ghosts, follows(long_tracks));
  WINNOW_OUTPUT(LongFeatures, long_features, follows(matches));
  WINNOW_WORKSPACE(MatchScores, scores);
  WINNOW_WORKSPACE(MatchClaims, claims);
  WINNOW_CONDITION(ScifiGeometry, scifi_geometry);
  WINNOW_CONDITION(float, polarity);
  WINNOW_CONDITION(MagnetModel, magnet_model);
  WINNOW_NETWORK(network, long_features, 32, .name = "long_tracks", .label = "is_true");
  WINNOW_NETWORK(network_without_ut, long_features, 32, .name = "long_tracks_without_ut", .label = "is_true",
                 .blind_inputs = 14);
  WINNOW_PROPERTY(float, min_probability, 0.4F, "", "Minimum probability that a match is not a ghost", 0, 1);
};

}  // namespace winnow
