#pragma once

#include "device/event_model/hits.h"
#include "device/event_model/raw_banks.h"
#include "device/kernel/algorithm.h"

namespace winnow {

/// In the order of the banks.
struct UtClusters : Table {
  WINNOW_TABLE(UtClusters, UtHits::planned_capacity);
  WINNOW_COLUMN(int, address);
  WINNOW_COLUMN(float, x0);
  WINNOW_COLUMN(int, bin);
  WINNOW_COLUMN(int, place);
  WINNOW_COLUMN(int, spare);
};

struct DecodeUt {
  WINNOW_ALGORITHM(DecodeUt, "Turns the UT's clusters into sorted hits");
  WINNOW_INPUT(UtBanks, banks);
  WINNOW_OUTPUT(UtHits, ut_hits);
  WINNOW_WORKSPACE(UtClusters, clusters);
};

}  // namespace winnow
