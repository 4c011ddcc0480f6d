#pragma once

#include "device/conditions/magnet_model.h"
#include "device/conditions/scifi_geometry.h"
#include "device/event_model/seeds.h"
#include "device/kernel/algorithm.h"

namespace winnow {

/// One row for each seed: the ellipse through which its Velo track must pass.
struct SeedTargets : Table {
  WINNOW_TABLE(SeedTargets, seed_capacity);
  WINNOW_COLUMN(float, kink_z);
  WINNOW_COLUMN(float, kink_x);
  WINNOW_COLUMN(float, x_weight);
  WINNOW_COLUMN(float, y_lever);
  WINNOW_COLUMN(float, y_weight);
  WINNOW_COLUMN(int, first_match);
};

struct MatchScifiSeeds {
  WINNOW_ALGORITHM(MatchScifiSeeds, "Pairs each seed with the Velo tracks that meet it in the magnet");
  WINNOW_INPUT(EndVeloStates, exits);
  WINNOW_INPUT(ScifiSeeds, seeds);
  WINNOW_OUTPUT(SeedMatches, seed_matches, links(seed, seeds), links(velo_exit, exits));
  WINNOW_OUTPUT(UtPredictions, long_ut_queries, follows(seed_matches), links(seed, seeds));
  WINNOW_WORKSPACE(SeedTargets, targets);
  WINNOW_CONDITION(ScifiGeometry, scifi_geometry);
  WINNOW_CONDITION(MagnetModel, magnet_model);
  WINNOW_PROPERTY(float, max_chi2, 36.F, "", "Maximum χ² of a match, from x in the magnet and y in the SciFi", 0, 1000);
  WINNOW_PROPERTY(float, scifi_alignment_error, 0.15F * mm, "mm",
                  "Error of the place of a SciFi module across its fibres", 0, 10 * mm);
  WINNOW_PROPERTY(float, ut_alignment_error, 30 * um, "mm", "Error of the place of a UT sector across its strips", 0,
                  10 * mm);
};

}  // namespace winnow
