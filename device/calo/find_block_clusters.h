#pragma once

#include "device/event_model/calo.h"
#include "device/event_model/ecal_digits.h"
#include "device/kernel/algorithm.h"

namespace winnow {

/// The cells that are high enough to be seeds.
struct HighCells : Table {
  WINNOW_TABLE(HighCells, Capacity{});
  WINNOW_ARRAY(int, cell, EcalGeometry::cells);
  WINNOW_ARRAY(int, kept, EcalGeometry::cells);
  /// Of each cluster: a bit for each neighbour of its seed.
  WINNOW_ARRAY(int, joining, EcalGeometry::cells);
  /// Of every cell.
  WINNOW_ARRAY(int, seeds_beside, EcalGeometry::cells);
};

struct FindBlockClusters {
  WINNOW_ALGORITHM(FindBlockClusters, "Sums the 3×3 cells around each local maximum, and shares those that overlap");
  WINNOW_INPUT(EcalDigits, digits);
  WINNOW_OUTPUT(CaloClusters, calo_clusters);
  WINNOW_OUTPUT(ClusterCells, cluster_cells);
  WINNOW_WORKSPACE(HighCells, high);

  WINNOW_PROPERTY(int, min_seed_adc, 50, "", "The least ADC value of a seed", 1, 4095);
  WINNOW_PROPERTY(int, min_cell_adc, 6, "", "The least ADC value of its neighbours", 1, 4095);
  WINNOW_PROPERTY(float, shower_size, 50 * mm, "mm", "Over this distance a shower's claim on a cell falls by e", 1,
                  1e4F);
};

}  // namespace winnow
