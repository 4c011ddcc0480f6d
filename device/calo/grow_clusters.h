#pragma once

#include "device/conditions/ecal_geometry.h"
#include "device/event_model/calo.h"
#include "device/event_model/ecal_digits.h"
#include "device/kernel/algorithm.h"

namespace winnow {

/// The cells that are significant enough to link their neighbours, in order.
struct Growers : Table {
  WINNOW_TABLE(Growers, cluster_cell_capacity);
  WINNOW_COLUMN(int, root);
  WINNOW_COLUMN(int, next_root);
  WINNOW_COLUMN(int, cluster);
  WINNOW_COLUMN(std::uint64_t, best);
  WINNOW_COLUMN(int, seed);
  WINNOW_COLUMN(float, seed_significance);
  WINNOW_ARRAY(int, cell, EcalGeometry::cells);
  // For each cell of the ECAL: its energy over its noise, and its row here or `none`.
  WINNOW_ARRAY(float, significance, EcalGeometry::cells);
  WINNOW_ARRAY(int, row, EcalGeometry::cells);
};

struct GrowClusters {
  WINNOW_ALGORITHM(GrowClusters, "Grows topological clusters from the cells that stand out of their noise");
  WINNOW_INPUT(EcalDigits, digits);
  WINNOW_OUTPUT(GrownClusters, grown_clusters, own_rows);
  WINNOW_WORKSPACE(Growers, growers);
  WINNOW_CONDITION(EcalGeometry, ecal_geometry);
  WINNOW_CONDITION(EcalNoise, ecal_noise);

  WINNOW_PROPERTY(float, seed_threshold, 4.F, "", "Energy over noise that a cell must exceed to seed a cluster");
  WINNOW_PROPERTY(float, grow_threshold, 2.F, "",
                  "Energy over noise that a cell must exceed to bring in its neighbours");
  WINNOW_PROPERTY(float, terminal_threshold, 0.F, "",
                  "Energy over noise that a cell must exceed to be brought in by a neighbour");
};

}  // namespace winnow
