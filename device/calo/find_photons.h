#pragma once

#include "device/conditions/ecal_geometry.h"
#include "device/event_model/calo.h"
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

/// One row for each cluster that could be a photon. The networks' x and y point away from the beam.
struct PhotonFeatures : Table {
  static constexpr TableInfo info{.is_internal = true};

  WINNOW_TABLE(PhotonFeatures, cluster_capacity);
  WINNOW_COLUMN(int, cluster);
  /// The energy in the 3×3 cells around the seed, in MeV.
  WINNOW_COLUMN(float, energy);
  WINNOW_FEATURES(
      "root_share_0 root_share_1 root_share_2 root_share_3 root_share_4 root_share_5 root_share_6 root_share_7 "
      "root_share_8 slope_x slope_y cell_size softness noise_share");
  /// The inputs with x and y exchanged, from which the position network gives y.
  WINNOW_COLUMNS(float, transposed, count);
};

struct FindPhotons {
  WINNOW_ALGORITHM(FindPhotons, "Makes a photon of each cluster that no track accounts for");
  WINNOW_INPUT(CaloClusters, clusters, links(first_cell, cells));
  WINNOW_INPUT(ClusterCells, cells);
  WINNOW_OPTIONAL_INPUT(CaloMatches, matches, follows(tracks), links(cluster, clusters));
  WINNOW_OPTIONAL_INPUT(LongTracks, tracks);
  WINNOW_OUTPUT(Photons, photons, links(cluster, clusters));
  WINNOW_OUTPUT(PhotonFeatures, photon_features, links(cluster, clusters));
  WINNOW_WORKSPACE(PhotonCandidates, candidates);
  WINNOW_CONDITION(EcalGeometry, ecal_geometry);
  WINNOW_CONDITION(EcalNoise, ecal_noise);
  /// Gives the logarithm of a photon's energy over that in the 3×3 cells.
  WINNOW_NETWORK(energy_network, photon_features, 16, .name = "photon_energy", .label = "photon_energy",
                 .weighting = "by_true_et");
  /// Gives a photon's x from the seed's centre, in cells.
  WINNOW_NETWORK(position_network, photon_features, 16, .name = "photon_position", .label = "photon_position");

  WINNOW_PROPERTY(float, min_cluster_et, 333 * MeV, "MeV",
                  "Minimum transverse energy of a cluster before the corrections");
  WINNOW_PROPERTY(float, min_et, 400 * MeV, "MeV", "Minimum transverse energy of a photon after the corrections");
  WINNOW_PROPERTY(float, veto_share, 0.7F, "",
                  "A matched track vetoes a cluster if its momentum is at least this fraction of the energy");
};

}  // namespace winnow
