#pragma once

#include "device/event_model/impact_parameters.h"
#include "device/event_model/two_track_vertices.h"
#include "device/kernel/algorithm.h"

namespace winnow {

struct PairedVertices : Table {
  WINNOW_TABLE(PairedVertices, TwoTrackVertices::planned_capacity);
  WINNOW_COLUMN(int, vertex);
  WINNOW_COLUMN(int, first_pair);
};

struct PairVertices {
  WINNOW_ALGORITHM(PairVertices, "Lists the pairs of neutral, displaced vertices that share no track");
  WINNOW_INPUT(TwoTrackVertices, vertices, links(track, tracks));
  WINNOW_INPUT(FittedTracks, tracks);
  WINNOW_INPUT(ImpactParameters, impacts, follows(tracks));
  WINNOW_OUTPUT(VertexPairs, vertex_pairs, links(vertex, vertices));
  WINNOW_WORKSPACE(PairedVertices, paired);
  WINNOW_PROPERTY(float, max_chi2, 30.F, "", "Maximum χ² of each vertex");
  WINNOW_PROPERTY(float, min_chi2_ip, 12.F, "", "Minimum impact parameter χ² of each track");
};

}  // namespace winnow
