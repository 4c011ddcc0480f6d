#pragma once

#include "device/conditions/networks.h"
#include "device/kernel/algorithm.h"

namespace winnow {

/// One row for each cluster, and later for each that could be a photon.
struct PhotonCandidates : Table {
  static constexpr int side = 3;

  WINNOW_TABLE(PhotonCandidates, cluster_capacity);
  WINNOW_COLUMN(int, track_count);
  WINNOW_COLUMNS(float, block, side* side);
  WINNOW_COLUMNS(float, momentum, 3);
  WINNOW_COLUMN(int, kept);
};

struct FindPhotons {
  WINNOW_ALGORITHM(FindPhotons, "Makes a photon of each cluster that no track accounts for");
  WINNOW_INPUT(CaloClusters, clusters);
  WINNOW_INPUT(ClusterCells, cells);
  WINNOW_OPTIONAL_INPUT(CaloMatches, matches);
  WINNOW_OPTIONAL_INPUT(LongTracks, tracks);
  WINNOW_OUTPUT(Photons, photons);
  WINNOW_OUTPUT(PhotonFeatures, photon_features);
  WINNOW_WORKSPACE(PhotonCandidates, candidates);

  WINNOW_PROPERTY(float, min_cluster_et, 333 * MeV, "MeV",
                  "Minimum transverse energy of a cluster before the corrections");
  WINNOW_PROPERTY(float, min_et, 400 * MeV, "MeV", "Minimum transverse energy of a photon after the corrections");
  WINNOW_PROPERTY(float, veto_share, 0.7F, "",
                  "A matched track vetoes a cluster if its momentum is at least this fraction of the energy");
};

}  // namespace winnow
