#pragma once

#include "device/conditions/ecal_geometry.h"
#include "device/event_model/calo.h"
#include "device/event_model/ecal_digits.h"
#include "device/kernel/algorithm.h"

namespace winnow {

/// The cells that are high enough to be seeds.
struct HighCells : Table {
  WINNOW_TABLE(HighCells, Capacity{});
  WINNOW_ARRAY(int, cell, EcalGeometry::cells);
  WINNOW_ARRAY(int, kept, EcalGeometry::cells);
  /// For each cluster, a bit for each neighbour of its seed that joins it.
  WINNOW_ARRAY(int, joining, EcalGeometry::cells);
  /// For each cell of the ECAL, the number of neighbouring seeds whose clusters it joins.
  WINNOW_ARRAY(int, seeds_beside, EcalGeometry::cells);
};

struct FindBlockClusters {
  WINNOW_ALGORITHM(FindBlockClusters, "Sums the 3×3 cells around each local maximum, and shares those that overlap");
  WINNOW_INPUT(EcalDigits, digits);
  WINNOW_OUTPUT(CaloClusters, calo_clusters, links(first_cell, cluster_cells));
  WINNOW_OUTPUT(ClusterCells, cluster_cells, own_rows);
  WINNOW_WORKSPACE(HighCells, high);
  WINNOW_CONDITION(EcalGeometry, ecal_geometry);

  WINNOW_PROPERTY(int, min_seed_adc, 50, "", "Minimum ADC value of a seed cell", 1, 4095);
  WINNOW_PROPERTY(int, min_cell_adc, 6, "", "Minimum ADC value for a neighbour of the seed to join its cluster", 1,
                  4095);
  WINNOW_PROPERTY(float, shower_size, 50 * mm, "mm",
                  "Distance over which a shower's share of an overlapping cell falls by a factor e", 1, 1e4F);
};

}  // namespace winnow
