#pragma once

#include "device/event_model/primary_vertices.h"
#include "device/event_model/tracks.h"
#include "device/event_model/two_track_vertices.h"
#include "device/kernel/algorithm.h"

namespace winnow {

struct TrackHistograms : Table {
  WINNOW_TABLE(TrackHistograms, Capacity{});
  WINNOW_HISTOGRAM(track_pt_mev, 0, 4000, "pT of a long track");
  WINNOW_HISTOGRAM(track_eta, 1.5F, 5.5F, "Pseudorapidity of a long track");
  WINNOW_HISTOGRAM(ks_mass_mev, 458, 538, "Mass of two displaced pions");
  WINNOW_HISTOGRAM(d0_mass_mev, 1785, 1945, "Mass of a displaced kaon and pion");
  WINNOW_HISTOGRAM(jpsi_mass_mev, 2997, 3197, "Mass of two muons");
};

struct MonitorTracks {
  WINNOW_ALGORITHM(MonitorTracks, "Fills histograms of the long tracks, and of the masses of their pairs");
  WINNOW_INPUT(FittedTracks, tracks);
  WINNOW_INPUT(TwoTrackVertices, vertices, links(track, tracks), links(primary_vertex, primaries));
  WINNOW_INPUT(MuonIds, muons, follows(tracks));
  WINNOW_INPUT(PrimaryVertices, primaries);
  WINNOW_OUTPUT(TrackHistograms, track_histograms, own_rows);
  WINNOW_PROPERTY(float, min_flight_chi2, 100, "", "Minimum flight χ² of a Ks or D0 candidate");
  WINNOW_PROPERTY(float, min_direction_cosine, 0.9999F, "",
                  "Minimum cosine between the flight and the momentum of a Ks or D0");
  WINNOW_PROPERTY(float, min_charm_pt, 2 * GeV, "MeV", "Minimum transverse momentum of a D0 candidate");
};

}  // namespace winnow
