#pragma once

#include "device/conditions/magnet_model.h"
#include "device/conditions/scifi_geometry.h"
#include "device/event_model/seeds.h"
#include "device/event_model/tracks.h"
#include "device/kernel/algorithm.h"

namespace winnow {

struct DownstreamScores : Table {
  WINNOW_TABLE(DownstreamScores, seed_capacity);
  WINNOW_COLUMN(float, score);  // lower is better; infinite for a ghost
  WINNOW_COLUMN(int, kept);
};

struct UtHitClaims : Table {
  WINNOW_TABLE(UtHitClaims, UtHits::planned_capacity);
  WINNOW_COLUMN(int, claim);
};

/// One row for each seed that was pointed at the UT.
struct DownstreamFeatures : Table {
  static constexpr TableInfo info{.is_internal = true};

  WINNOW_TABLE(DownstreamFeatures, seed_capacity);
  WINNOW_FEATURES(
      "log_inverse_p log_ut_radius2 shift_pull pointing_pull slope_pull y_pull ut_hits ut_chi x_chi y_chi x_hits "
      "stereo_hits log_event_hits log_x seed_log_odds outward_shift_pull log_y log_beam_distance beam_z "
      "ut_hits_on_long_tracks");
};

struct SelectDownstreamTracks {
  WINNOW_ALGORITHM(SelectDownstreamTracks, "Rejects ghosts and clones among seeds with UT hits, and fits the rest");
  WINNOW_INPUT(ScifiSeeds, seeds);
  WINNOW_INPUT(UtHits, hits);
  WINNOW_INPUT(UtPredictions, queries, links(seed, seeds));
  WINNOW_INPUT(UtMatches, answers, follows(queries), links(hit, hits));
  WINNOW_OUTPUT(DownstreamTracks, downstream_tracks, links(seed, seeds), links(ut_hit, hits));
  WINNOW_OUTPUT(FittedTracks, fitted_downstream_tracks, follows(downstream_tracks));
  WINNOW_OUTPUT(GhostProbabilities, downstream_ghosts, follows(downstream_tracks));
  /// The same tracks in the form that the muon and electron identification take, without a Velo track.
  WINNOW_OUTPUT(LongTracks, downstream_ends, follows(downstream_tracks));
  WINNOW_OUTPUT(DownstreamFeatures, downstream_features, follows(queries));
  WINNOW_WORKSPACE(DownstreamScores, scores);
  WINNOW_WORKSPACE(UtHitClaims, claims);
  WINNOW_CONDITION(ScifiGeometry, scifi_geometry);
  WINNOW_CONDITION(float, polarity);
  WINNOW_CONDITION(MagnetModel, magnet_model);
  WINNOW_NETWORK(network, downstream_features, 24, .name = "downstream_tracks", .label = "is_true");
  WINNOW_PROPERTY(float, min_probability, 0.4F, "", "Minimum probability that a track is not a ghost", 0, 1);
  WINNOW_PROPERTY(int, max_shared_hits, 1, "", "Maximum number of UT hits that a track shares with better ones", 0, 4);
};

}  // namespace winnow
