#pragma once

#include "device/conditions/ecal_geometry.h"
#include "device/event_model/calo.h"
#include "device/kernel/algorithm.h"

namespace winnow {

struct MatchTracksToClusters {
  WINNOW_ALGORITHM(MatchTracksToClusters, "Finds where each long track meets the ECAL, and the cluster there");
  WINNOW_INPUT(LongTracks, tracks);
  WINNOW_INPUT(CaloClusters, clusters);
  WINNOW_OUTPUT(CaloMatches, calo_matches, follows(tracks), links(cluster, clusters));
  WINNOW_CONDITION(EcalGeometry, ecal_geometry);
  WINNOW_PROPERTY(float, max_distance, 1.F, "",
                  "Maximum distance of a track from a cluster's centre, in widths of the struck cell");
};

}  // namespace winnow
