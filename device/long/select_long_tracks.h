#pragma once

#include <cstdint>

#include "device/conditions/networks.h"
#include "device/event_model/seeds.h"
#include "device/kernel/algorithm.h"

namespace winnow {

struct MatchScores : Table {
  WINNOW_TABLE(MatchScores, match_capacity);
  WINNOW_COLUMN(float, score);  // lower is better; infinite for a ghost
  WINNOW_COLUMN(int, kept);
};

/// One row for each seed, and then one for each row of `EndVeloStates`.
struct MatchClaims : Table {
  WINNOW_TABLE(MatchClaims, match_capacity);
  WINNOW_COLUMN(std::uint64_t, claim);
};

struct SelectLongTracks {
  WINNOW_ALGORITHM(SelectLongTracks,
                   "Rejects ghosts by a network, and keeps the best match of each seed and Velo track");
  WINNOW_INPUT(VeloTracks, velo_tracks);
  WINNOW_INPUT(EndVeloStates, exits);
  WINNOW_INPUT(ScifiSeeds, seeds);
  WINNOW_INPUT(SeedMatches, matches);
  WINNOW_INPUT(UtPredictions, queries);
  WINNOW_OPTIONAL_INPUT(UtMatches, answers);
  WINNOW_OUTPUT(LongTracks, long_tracks);
  WINNOW_OUTPUT(LongFeatures, long_features);
  WINNOW_WORKSPACE(MatchScores, scores);
  WINNOW_WORKSPACE(MatchClaims, claims);
  WINNOW_PROPERTY(float, min_probability, 0.2F, "", "Minimum probability that a match is not a ghost", 0, 1);
};

}  // namespace winnow
