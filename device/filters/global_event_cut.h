#pragma once

#include "device/event_model/banks/raw_banks.h"
#include "device/kernel/algorithm.h"

namespace winnow {

struct GlobalEventCut {
  WINNOW_FILTER(GlobalEventCut, "Rejects the busiest events, by the size of their UT and SciFi banks");
  WINNOW_INPUT(UtBanks, ut_banks);
  WINNOW_INPUT(ScifiBanks, scifi_banks);
  WINNOW_PROPERTY(int, min_clusters, 0, "", "An event needs more UT and SciFi clusters than this");
  WINNOW_PROPERTY(int, max_clusters, 9750, "", "An event needs fewer UT and SciFi clusters than this");
};

}  // namespace winnow
