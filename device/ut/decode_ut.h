#pragma once

#include "device/conditions/ut_geometry.h"
#include "device/event_model/banks/raw_banks.h"
#include "device/event_model/hits.h"
#include "device/kernel/algorithm.h"

namespace winnow {

/// The UT's clusters in the order of the banks, before they are sorted into hits.
struct UtClusters : Table {
  WINNOW_TABLE(UtClusters, UtHits::planned_capacity);
  WINNOW_COLUMN(int, address);     // its slot, and below that the strip that names it
  WINNOW_COLUMN(float, position);  // across the sector, in strips
  WINNOW_COLUMN(float, x0);
  WINNOW_COLUMN(int, bin);
  WINNOW_COLUMN(int, place);
  WINNOW_COLUMN(int, spare);
};

struct DecodeUt {
  WINNOW_ALGORITHM(DecodeUt, "Turns the UT's clusters into sorted hits");
  WINNOW_INPUT(UtBanks, banks);
  WINNOW_OUTPUT(UtHits, ut_hits, own_rows);
  WINNOW_WORKSPACE(UtClusters, clusters);
  WINNOW_CONDITION(UtGeometry, ut_geometry);
  WINNOW_PROPERTY(bool, merge_strips, true, "", "In banks of version 4, neighbouring strips make one hit");
  WINNOW_PROPERTY(int, max_merged_strips, 128, "",
                  "Maximum number of strips that count in a merged hit; further ones are ignored", 1, 254);
  WINNOW_PROPERTY(int, max_cluster_strips, 128, "",
                  "Maximum number of neighbouring strips that are merged at all; more give no hit", 1, 254);
  WINNOW_PROPERTY(int, mirror_strip, 511, "", "Position, in strips, of strip 0 of a sector that is read backwards", 511,
                  512);
};

}  // namespace winnow
