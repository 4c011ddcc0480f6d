#pragma once

#include "device/conditions/velo_geometry.h"
#include "device/event_model/banks/raw_banks.h"
#include "device/event_model/hits.h"
#include "device/kernel/algorithm.h"

namespace winnow {

/// Each sensor has a stretch of rows, one for each Retina word or two for each super-pixel, which can hold two
/// clusters.
struct VeloClusters : Table {
  WINNOW_TABLE(VeloClusters, Capacity{.fixed = 256, .per_velo_byte = 0.5F});
  /// These two columns have a row for each sensor: where its rows start here, and where its hits start.
  WINNOW_COLUMN(int, first_row);
  WINNOW_COLUMN(int, first_hit);
  WINNOW_COLUMN(int, word);        // a super-pixel, or a Retina cluster, or 0 for neither
  WINNOW_COLUMN(int, piece);       // for Retina banks: the row of each hit
  WINNOW_COLUMN(int, parent);      // a later piece of the same cluster, or the piece itself
  WINNOW_COLUMN(int, neighbours);  // the later pieces that it touches
  // A cluster's centre is at column_sum / weight and row_sum / weight.
  WINNOW_COLUMN(int, column_sum);
  WINNOW_COLUMN(int, row_sum);
  WINNOW_COLUMN(int, weight);
};

struct UnsortedVeloHits : Table {
  WINNOW_TABLE(UnsortedVeloHits, VeloHits::planned_capacity);
  WINNOW_COLUMN(int, id);
  WINNOW_COLUMN(float, x);
  WINNOW_COLUMN(float, y);
  WINNOW_COLUMN(float, z);
  WINNOW_COLUMN(float, pseudo_phi);
  WINNOW_COLUMN(int, bin);
  WINNOW_COLUMN(int, place);
  WINNOW_COLUMN(int, spare);
};

struct DecodeVelo {
  WINNOW_ALGORITHM(DecodeVelo, "Makes Velo hits from Retina clusters, or by clustering super-pixels");
  WINNOW_INPUT(VeloBanks, banks);
  WINNOW_OUTPUT(VeloHits, velo_hits, own_rows);
  WINNOW_WORKSPACE(VeloClusters, clusters);
  WINNOW_WORKSPACE(UnsortedVeloHits, unsorted);
  WINNOW_CONDITION(VeloGeometry, velo_geometry);
  WINNOW_CONDITION(Beamline, beamline);
  WINNOW_PROPERTY(bool, prefer_retina, true, "", "Use the Retina clusters of an event that has both kinds of bank");
};

}  // namespace winnow
