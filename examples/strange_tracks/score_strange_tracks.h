#pragma once

#include "device/event_model/tracks.h"
#include "device/kernel/algorithm.h"

namespace winnow {

struct StrangeScores : Table {
  WINNOW_TABLE(StrangeScores, velo_track_capacity);
  WINNOW_COLUMN(float, beam_distance, .unit = "mm", .error = 0.001);
  WINNOW_COLUMN(float, strange_score);
  WINNOW_HISTOGRAM(beam_distance_mm, 0, 10, "Distance of a Velo track from the beam");
};

struct StrangeFeatures : Table {
  static constexpr TableInfo info{.is_internal = true};
  WINNOW_TABLE(StrangeFeatures, velo_track_capacity);
  WINNOW_FEATURES("log_distance log_slope z_m hits");
};

struct ScoreStrangeTracks {
  WINNOW_ALGORITHM(ScoreStrangeTracks, "Tells how much each Velo track looks like the daughter of a Ks or a Lambda");
  WINNOW_INPUT(VeloTracks, tracks);
  WINNOW_INPUT(VeloStates, states, follows(tracks));
  WINNOW_OUTPUT(StrangeScores, strange_scores, follows(tracks));
  WINNOW_OUTPUT(StrangeFeatures, strange_features, follows(tracks));
  WINNOW_NETWORK(network, strange_features, 8, .name = "strange_tracks", .label = "is_from_strange");
  WINNOW_PROPERTY(float, min_slope, 10 * mrad, "rad", "A flatter track gets the score 0");
};

}  // namespace winnow
