#pragma once

#include "device/conditions/networks.h"
#include "device/event_model/impact_parameters.h"
#include "device/event_model/primary_vertices.h"
#include "device/kernel/algorithm.h"

namespace winnow {

struct ScoreTwoTrackVertices {
  WINNOW_ALGORITHM(ScoreTwoTrackVertices,
                   "Scores vertices as heavy-flavour decays, by a network that is monotonic in displacement and pT");
  WINNOW_INPUT(TwoTrackVertices, vertices);
  WINNOW_INPUT(FittedTracks, tracks);
  WINNOW_INPUT(ImpactParameters, impacts);
  WINNOW_INPUT(PrimaryVertices, primaries);
  WINNOW_OUTPUT(TwoTrackScores, two_track_scores);
  WINNOW_OUTPUT(TwoTrackFeatures, two_track_features);
};

}  // namespace winnow
