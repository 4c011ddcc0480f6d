// What is made of the ECAL's cells. Energies are in MeV.
#pragma once

#include "device/conditions/ecal_geometry.h"
#include "device/event_model/tracks.h"
#include "device/event_model/two_track_vertices.h"

namespace winnow {

// The size of the ECAL's banks says little, so the Velo's stands for its occupancy.
inline constexpr Capacity cluster_capacity{.fixed = 256, .per_velo_byte = 0.02F};
inline constexpr Capacity cluster_cell_capacity{.fixed = 2048, .per_velo_byte = 0.15F};

/// Topological clusters before they are split, by falling significance of their seeds.
struct GrownClusters : Table {
  WINNOW_TABLE(GrownClusters, cluster_capacity);
  WINNOW_COLUMN(int, seed);
  /// Marks a cell that is in no cluster. It is above every row, so that a minimum prefers any cluster.
  static constexpr int no_cluster = EcalGeometry::cells;
  WINNOW_ARRAY(int, cluster_of_cell, EcalGeometry::cells);
};

struct CaloClusters : Table {
  static constexpr TableInfo info{.product = "clusters",
                                  .histogram = "ecal_clusters",
                                  .histogram_help = "ECAL clusters in an event",
                                  .histogram_high = 800};
  WINNOW_TABLE(CaloClusters, cluster_capacity);
  WINNOW_COLUMN(int, seed);
  /// The cluster's first row in `ClusterCells`. Its cells reach up to the first of the next cluster.
  WINNOW_COLUMN(int, first_cell, .is_internal = true);
  WINNOW_COLUMN(float, energy, .unit = "MeV", .percent_error = 0.5);
  // The mean of the cells' centres, weighted by energy, and their covariance.
  WINNOW_COLUMN(float, x, .unit = "mm", .error = 0.5);
  WINNOW_COLUMN(float, y, .unit = "mm", .error = 0.5);
  WINNOW_COLUMN(float, var_x, .unit = "mm²", .error = 16);
  WINNOW_COLUMN(float, cov_xy, .unit = "mm²", .error = 16);
  WINNOW_COLUMN(float, var_y, .unit = "mm²", .error = 16);
  /// The fraction of the cluster's energy that is in its seed cell.
  WINNOW_COLUMN(float, seed_share, .is_internal = true);
};

/// The cells of all clusters, sorted by cluster. A shared cell comes once for each of its clusters, with the energy
/// that it gives to that one.
struct ClusterCells : Table {
  WINNOW_TABLE(ClusterCells, cluster_cell_capacity);
  WINNOW_COLUMN(int, cell);
  WINNOW_COLUMN(float, energy);
};

/// One row for each long track: where it meets the ECAL, and the cluster there.
struct CaloMatches : Table {
  static constexpr TableInfo info{.is_internal = true};
  WINNOW_TABLE(CaloMatches, long_track_capacity);
  // Where the track's shower would be largest. The cell is `none` outside the acceptance.
  WINNOW_COLUMN(float, x);
  WINNOW_COLUMN(float, y);
  WINNOW_COLUMN(int, cell);
  WINNOW_COLUMN(int, cluster);  // or `none`
};

/// One row for each Velo track: what the ECAL has where its photons would land.
struct Bremsstrahlung : Table {
  WINNOW_TABLE(Bremsstrahlung, velo_track_capacity);
  WINNOW_COLUMN(float, x, .is_internal = true);
  WINNOW_COLUMN(float, energy, .unit = "MeV", .percent_error = 1, .alias = "ecal_energy");
  WINNOW_COLUMN(float, transverse_energy, .unit = "MeV", .error = 5, .alias = "ecal_et");
};

/// One row for each long track.
struct ElectronIds : Table {
  WINNOW_TABLE(ElectronIds, long_track_capacity);
  WINNOW_COLUMN(int, is_electron);
  WINNOW_COLUMN(float, energy_over_p, .error = 0.01);
  /// The momentum with the bremsstrahlung, over that without. It is 1 unless the track is an electron.
  WINNOW_COLUMN(float, recovery, .error = 0.002);
};

/// One row for each track. The score is 0 unless its E/p could be an electron's.
struct ElectronScores : Table {
  WINNOW_TABLE(ElectronScores, long_track_capacity);
  WINNOW_COLUMN(float, electron_score, .error = 0.002);
};

/// Photons from ECAL clusters. Their momenta assume that they come from the origin.
struct Photons : Table {
  static constexpr TableInfo info{.product = "photons", .links_into = "clusters", .candidate = "photon"};
  WINNOW_TABLE(Photons, cluster_capacity);
  WINNOW_COLUMN(int, cluster);
  WINNOW_COLUMN(float, px, .unit = "MeV", .percent_error = 0.05);
  WINNOW_COLUMN(float, py, .unit = "MeV", .percent_error = 0.05);
  WINNOW_COLUMN(float, pz, .unit = "MeV", .percent_error = 0.05);
  WINNOW_COLUMN(float, seed_share, .error = 0.004);
};

/// Pairs of photons. The second photon is in a later row.
struct Diphotons : Table {
  static constexpr TableInfo info{.candidate = "diphoton", .parts = "photon", .is_remade = true};
  WINNOW_TABLE(Diphotons, Capacity{.fixed = 256, .per_velo_byte = 0.04F, .power = 2});
  WINNOW_COLUMNS(int, photon, 2, .alias = "first_photon second_photon");
};

/// One row for each vertex: the photon that may have come from it, or `none`.
struct VertexPhotons : Table {
  static constexpr TableInfo info{.links_into = "photons", .is_remade = true};
  WINNOW_TABLE(VertexPhotons, TwoTrackVertices::planned_capacity);
  WINNOW_COLUMN(int, photon);
};

}  // namespace winnow
