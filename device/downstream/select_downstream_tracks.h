#pragma once

#include <cstdint>

#include "device/conditions/networks.h"
#include "device/event_model/seeds.h"
#include "device/kernel/algorithm.h"

namespace winnow {

struct DownstreamScores : Table {
  WINNOW_TABLE(DownstreamScores, seed_capacity);
  WINNOW_COLUMN(float, score);  // lower is better; infinite for a ghost
  WINNOW_COLUMN(int, kept);
};

struct UtHitClaims : Table {
  WINNOW_TABLE(UtHitClaims, UtHits::planned_capacity);
  WINNOW_COLUMN(std::uint64_t, claim);
};

struct SelectDownstreamTracks {
  WINNOW_ALGORITHM(SelectDownstreamTracks, "Rejects ghosts and clones among seeds with UT hits, and fits the rest");
  WINNOW_INPUT(ScifiSeeds, seeds);
  WINNOW_INPUT(UtHits, hits);
  WINNOW_INPUT(UtPredictions, queries);
  WINNOW_INPUT(UtMatches, answers);
  WINNOW_OUTPUT(DownstreamTracks, downstream_tracks);
  WINNOW_OUTPUT(FittedTracks, fitted_downstream_tracks);
  WINNOW_OUTPUT(DownstreamFeatures, downstream_features);
  WINNOW_WORKSPACE(DownstreamScores, scores);
  WINNOW_WORKSPACE(UtHitClaims, claims);
  WINNOW_PROPERTY(float, min_probability, 0.4F, "", "Minimum probability that a track is not a ghost", 0, 1);
  WINNOW_PROPERTY(int, max_shared_hits, 1, "", "Maximum number of UT hits that a track shares with better ones", 0, 4);
};

}  // namespace winnow
