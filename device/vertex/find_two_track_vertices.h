#pragma once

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
  WINNOW_INPUT(ImpactParameters, impacts);
  WINNOW_OPTIONAL_INPUT(MuonIds, muons);
  /// With these, a vertex belongs to the one that its momentum points to best, and else to its less displaced track's.
  WINNOW_OPTIONAL_INPUT(PrimaryVertices, primaries);
  WINNOW_OPTIONAL_INPUT(ElectronIds, electrons);
  WINNOW_OUTPUT(TwoTrackVertices, two_track_vertices);
  WINNOW_WORKSPACE(PairedTracks, paired);

  WINNOW_PROPERTY(float, min_pt, 200 * MeV, "MeV", "The least transverse momentum of a track");
  WINNOW_PROPERTY(float, min_chi2_ip, 9.F, "", "The least displacement of a track that is not a muon");
  WINNOW_PROPERTY(float, max_chi2_per_ndf, 2.5F, "", "The worst fit of a track that is not a muon");
  WINNOW_PROPERTY(float, max_muon_chi2_per_ndf, 100.F, "", "The worst fit of a muon");
  WINNOW_PROPERTY(float, max_prompt_chi2_ip, 16.F, "",
                  "Two tracks below this are paired only if they share their primary vertex or are both muons");
  WINNOW_PROPERTY(float, soft_pt, 200 * MeV, "MeV", "A well displaced track needs only this transverse momentum");
  WINNOW_PROPERTY(float, soft_chi2_ip, 12.F, "", "What counts as well displaced");
  WINNOW_PROPERTY(bool, electrons_only, false, "",
                  "Pair the tracks that the input electrons marks, and no others, however prompt they are");
  WINNOW_PROPERTY(bool, in_field, false, "", "Follow downstream tracks through the field before the UT");
};

}  // namespace winnow
