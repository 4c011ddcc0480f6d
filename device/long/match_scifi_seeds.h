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
  // Its window of `SortedExits`.
  WINNOW_COLUMN(int, begin);
  WINNOW_COLUMN(int, end);
  WINNOW_COLUMN(int, is_sure);
};

/// The rows of `EndVeloStates`, sorted by their y at the SciFi.
struct SortedExits : Table {
  using YAxis = Axis<-2048, 2048, 256>;

  WINNOW_TABLE(SortedExits, velo_track_capacity);
  WINNOW_COLUMN(int, exit);
  WINNOW_COLUMN(float, x0);
  WINNOW_COLUMN(float, y0);
  WINNOW_COLUMN(float, tx);
  WINNOW_COLUMN(float, ty);
  WINNOW_COLUMN(int, sure_seeds);
  WINNOW_COLUMN(int, bin);  // this and the next two are in the order before sorting
  WINNOW_COLUMN(int, place);
  WINNOW_COLUMN(int, spare);
  WINNOW_ARRAY(int, bin_begin, YAxis::bins + 1);
};

struct MatchScifiSeeds {
  WINNOW_ALGORITHM(MatchScifiSeeds, "Pairs each seed with the Velo tracks that meet it in the magnet");
  WINNOW_INPUT(EndVeloStates, exits);
  WINNOW_INPUT(ScifiSeeds, seeds);
  WINNOW_OUTPUT(SeedMatches, seed_matches, links(seed, seeds), links(velo_exit, exits));
  WINNOW_OUTPUT(UtPredictions, long_ut_queries, follows(seed_matches), links(seed, seeds));
  WINNOW_WORKSPACE(SeedTargets, targets);
  WINNOW_WORKSPACE(SortedExits, sorted);
  WINNOW_CONDITION(ScifiGeometry, scifi_geometry);
  WINNOW_CONDITION(MagnetModel, magnet_model);
  WINNOW_PROPERTY(float, max_chi2, 25.F, "", "Maximum χ² of a match, from x in the magnet and y in the SciFi", 0, 1000);
  WINNOW_PROPERTY(float, hard_scatter_chi2, 250.F, "",
                  "Maximum χ² of a match above hard_scatter_p, if it exceeds max_chi2", 0, 1000);
  WINNOW_PROPERTY(float, hard_scatter_p, 4 * GeV, "MeV", "Minimum momentum at which a match may have a hard scatter");
  WINNOW_PROPERTY(int, crowded_tracks, 220, "",
                  "Number of forward Velo tracks beyond which hard_scatter_chi2 falls steeply", 1);
  WINNOW_PROPERTY(float, sure_chi2, 9.F, "",
                  "Maximum χ² at which a pair from the forward tracking is sure, and of any rival to such a pair", 0,
                  1000);
  WINNOW_PROPERTY(float, scifi_alignment_error, 0.2F * mm, "mm",
                  "Error of the place of a SciFi module across its fibres", 0, 10 * mm);
  WINNOW_PROPERTY(float, ut_alignment_error, 30 * um, "mm", "Error of the place of a UT sector across its strips", 0,
                  10 * mm);
};

}  // namespace winnow
