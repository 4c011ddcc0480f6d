#pragma once

#include "device/conditions/magnet_model.h"
#include "device/event_model/seeds.h"
#include "device/kernel/algorithm.h"

namespace winnow {

struct SeedUses : Table {
  WINNOW_TABLE(SeedUses, seed_capacity);
  WINNOW_COLUMN(int, is_long);
};

struct PointSeedsAtUt {
  WINNOW_ALGORITHM(PointSeedsAtUt, "Predicts the path through the UT of each SciFi seed that is on no long track");
  WINNOW_INPUT(ScifiSeeds, seeds);
  WINNOW_INPUT(LongTracks, long_tracks, links(seed, seeds));
  WINNOW_OUTPUT(UtPredictions, downstream_ut_queries, links(seed, seeds));
  WINNOW_WORKSPACE(SeedUses, uses);
  WINNOW_CONDITION(MagnetModel, magnet_model);
  WINNOW_PROPERTY(float, miss_distance, 300 * mm, "mm",
                  "Typical distance by which a 1 GeV downstream track misses the origin", 1, 1e4F);
  WINNOW_PROPERTY(float, min_p, 2 * GeV, "MeV", "Minimum momentum of a seed that is followed to the UT");
  WINNOW_PROPERTY(float, min_probability, 0.5F, "",
                  "Minimum probability that a seed that is followed to the UT is no ghost", 0, 1);
  WINNOW_PROPERTY(float, scifi_alignment_error, 0.1F * mm, "mm",
                  "Error of the place of a SciFi module across its fibres", 0, 10 * mm);
};

}  // namespace winnow
