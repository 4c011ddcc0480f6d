#pragma once

#include "device/event_model/seeds.h"
#include "device/kernel/algorithm.h"

namespace winnow {

struct SeedUses : Table {
  WINNOW_TABLE(SeedUses, seed_capacity);
  WINNOW_COLUMN(int, is_long);
};

struct PointSeedsAtUt {
  WINNOW_ALGORITHM(PointSeedsAtUt, "Says where in the UT to look for each seed that is on no long track");
  WINNOW_INPUT(ScifiSeeds, seeds);
  WINNOW_INPUT(LongTracks, long_tracks);
  WINNOW_OUTPUT(UtQueries, downstream_ut_queries);
  WINNOW_WORKSPACE(SeedUses, uses);
  WINNOW_PROPERTY(float, miss_distance, 300 * mm, "mm", "How far from the origin a track points, at 1 GeV", 1, 1e4F);
  WINNOW_PROPERTY(float, min_p, 2 * GeV, "MeV", "Softer seeds are not followed");
};

}  // namespace winnow
