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
  WINNOW_PROPERTY(float, min_flight_chi2, 100, "", "Minimum flight χ² of a Ks or D0 candidate");
  WINNOW_PROPERTY(float, min_direction_cosine, 0.9999F, "",
                  "Minimum cosine between the flight and the momentum of a Ks or D0");
  WINNOW_PROPERTY(float, min_charm_pt, 2 * GeV, "MeV", "Minimum transverse momentum of a D0 candidate");
};

}  // namespace winnow
