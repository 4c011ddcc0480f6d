#pragma once

#include "device/event_model/impact_parameters.h"
#include "device/event_model/primary_vertices.h"
#include "device/kernel/algorithm.h"

namespace winnow {

struct ComputeImpactParameters {
  WINNOW_ALGORITHM(ComputeImpactParameters, "Finds each long track's own primary vertex, and its distance from it");
  WINNOW_INPUT(FittedTracks, tracks);
  WINNOW_INPUT(PrimaryVertices, vertices);
  WINNOW_OUTPUT(ImpactParameters, impact_parameters, follows(tracks), links(primary_vertex, vertices));
};

}  // namespace winnow
