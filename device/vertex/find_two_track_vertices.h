#pragma once

#include "device/conditions/magnet_model.h"
#include "device/event_model/calo.h"
#include "device/event_model/impact_parameters.h"
#include "device/event_model/primary_vertices.h"
#include "device/event_model/two_track_vertices.h"
#include "device/kernel/algorithm.h"

namespace winnow {

/// The tracks that are worth pairing.
struct PairedTracks : Table {
  WINNOW_TABLE(PairedTracks, long_track_capacity);
  WINNOW_COLUMN(int, track);
  WINNOW_COLUMN(int, first_vertex);
};

struct FindTwoTrackVertices {
  WINNOW_ALGORITHM(FindTwoTrackVertices, "Fits a vertex to each pair of tracks that are displaced or leptons");
  WINNOW_INPUT(FittedTracks, tracks);
  WINNOW_INPUT(ImpactParameters, impacts, follows(tracks), links(primary_vertex, primaries));
  WINNOW_OPTIONAL_INPUT(MuonIds, muons, follows(tracks));
  /// If these are given, a vertex belongs to the one that its momentum points to best. Otherwise it takes that of its
  /// less displaced track.
  WINNOW_OPTIONAL_INPUT(PrimaryVertices, primaries);
  WINNOW_OPTIONAL_INPUT(ElectronIds, electrons, follows(tracks));
  WINNOW_OUTPUT(TwoTrackVertices, two_track_vertices, links(track, tracks),
                links(primary_vertex, impacts.primary_vertex));
  WINNOW_WORKSPACE(PairedTracks, paired);
  WINNOW_CONDITION(MagnetModel, magnet_model);

  WINNOW_PROPERTY(float, min_pt, 200 * MeV, "MeV", "Minimum transverse momentum of a track");
  WINNOW_PROPERTY(float, min_chi2_ip, 9.F, "", "Minimum impact parameter χ² of a track that is not a muon");
  WINNOW_PROPERTY(float, max_chi2_per_ndf, 2.5F, "", "Maximum χ²/ndf of a track that is not a muon");
  WINNOW_PROPERTY(float, max_muon_chi2_per_ndf, 100.F, "", "Maximum χ²/ndf of a muon");
  WINNOW_PROPERTY(float, max_prompt_chi2_ip, 16.F, "",
                  "Two tracks below this impact parameter χ² must share a primary vertex or both be muons");
  WINNOW_PROPERTY(float, soft_pt, 200 * MeV, "MeV",
                  "Minimum transverse momentum of a track above soft_chi2_ip, if lower than min_pt");
  WINNOW_PROPERTY(float, soft_chi2_ip, 12.F, "", "Impact parameter χ² above which a track needs only soft_pt");
  WINNOW_PROPERTY(bool, electrons_only, false, "",
                  "Pair only the tracks that are identified as electrons, however prompt they are");
  WINNOW_PROPERTY(bool, in_field, false, "", "Follow downstream tracks through the field before the UT");
};

}  // namespace winnow
