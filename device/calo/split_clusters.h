#pragma once

#include "device/conditions/ecal_geometry.h"
#include "device/event_model/calo.h"
#include "device/event_model/ecal_digits.h"
#include "device/kernel/algorithm.h"

namespace winnow {

/// The cells of the grown clusters, in order, and the maxima that have reached them.
struct SplitCells : Table {
  WINNOW_TABLE(SplitCells, Capacity{});
  WINNOW_ARRAY(int, cell, EcalGeometry::cells);
  WINNOW_ARRAY(int, kept, EcalGeometry::cells);
  WINNOW_ARRAY(int, waiting, EcalGeometry::cells);
  WINNOW_ARRAY(int, next_waiting, EcalGeometry::cells);
  WINNOW_ARRAY(int, found, EcalGeometry::cells);
  /// For each cell of the ECAL, its packed `Owners`.
  WINNOW_ARRAY(int, owners, EcalGeometry::cells);
  /// For each grown cluster, the number of its local maxima.
  WINNOW_ARRAY(int, maximum_count, EcalGeometry::cells);
};

/// One row for each cell, and one more for each that is shared.
struct SplitParts : Table {
  WINNOW_TABLE(SplitParts, cluster_cell_capacity);
  WINNOW_COLUMN(int, cluster);
  WINNOW_COLUMN(int, place);
  WINNOW_COLUMN(int, spare);
};

/// One row for each maximum: the cells that it alone has reached.
struct SplitCores : Table {
  WINNOW_TABLE(SplitCores, cluster_capacity);
  WINNOW_COLUMN(float, energy);
  WINNOW_COLUMN(float, x);
  WINNOW_COLUMN(float, y);
};

struct SplitClusters {
  WINNOW_ALGORITHM(SplitClusters, "Splits each topological cluster among its local maxima");
  WINNOW_INPUT(EcalDigits, digits);
  WINNOW_INPUT(GrownClusters, grown);
  WINNOW_OUTPUT(CaloClusters, calo_clusters, links(first_cell, cluster_cells));
  WINNOW_OUTPUT(ClusterCells, cluster_cells, own_rows);
  WINNOW_WORKSPACE(SplitCells, members);
  WINNOW_WORKSPACE(SplitParts, parts);
  WINNOW_WORKSPACE(SplitCores, cores);
  WINNOW_CONDITION(EcalGeometry, ecal_geometry);
  WINNOW_CONDITION(EcalNoise, ecal_noise);

  WINNOW_PROPERTY(float, maximum_threshold, 2.F, "",
                  "Energy over noise that a local maximum must exceed to get its own cluster");
  WINNOW_PROPERTY(float, shower_size, 50 * mm, "mm",
                  "Distance over which a shower's share of an overlapping cell falls by a factor e", 1, 1e4F);
};

}  // namespace winnow
