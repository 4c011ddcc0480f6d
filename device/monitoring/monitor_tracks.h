#pragma once

#include "device/event_model/monitors.h"
#include "device/event_model/primary_vertices.h"
#include "device/event_model/tracks.h"
#include "device/event_model/two_track_vertices.h"
#include "device/kernel/algorithm.h"

namespace winnow {

struct MonitorTracks {
  WINNOW_ALGORITHM(MonitorTracks, "Fills histograms of the long tracks, and of the masses of their pairs");
  WINNOW_INPUT(FittedTracks, tracks);
  WINNOW_INPUT(TwoTrackVertices, vertices);
  WINNOW_INPUT(MuonIds, muons);
  WINNOW_INPUT(PrimaryVertices, primaries);
  WINNOW_OUTPUT(TrackHistograms, track_histograms);
  WINNOW_PROPERTY(float, min_flight_chi2, 100, "", "Of a Ks or a D0");
  WINNOW_PROPERTY(float, min_direction_cosine, 0.9999F, "", "Between their flight and their momentum");
  WINNOW_PROPERTY(float, min_charm_pt, 2 * GeV, "MeV", "Of a D0");
};

}  // namespace winnow
