#pragma once

#include "device/conditions/magnet_model.h"
#include "device/conditions/ut_geometry.h"
#include "device/kernel/algorithm.h"
#include "device/ut/ut_workspaces.h"

namespace winnow {

struct UtHitUses : Table {
  WINNOW_TABLE(UtHitUses, UtHits::planned_capacity);
  WINNOW_COLUMN(int, tracks);
};

struct FindUtHits {
  WINNOW_ALGORITHM(FindUtHits, "Finds the best UT hits near each expected path");
  WINNOW_INPUT(UtPredictions, queries);
  WINNOW_INPUT(UtHits, hits);
  WINNOW_OPTIONAL_INPUT(LongTracks, taken_by, links(ut_hit, hits));
  WINNOW_OUTPUT(UtMatches, ut_answers, follows(queries), links(hit, hits));
  WINNOW_WORKSPACE(UtHitUses, uses);
  WINNOW_WORKSPACE(UtWindows, windows);
  WINNOW_WORKSPACE(UtStarts, starts);
  WINNOW_CONDITION(UtGeometry, ut_geometry);
  WINNOW_CONDITION(MagnetModel, magnet_model);
  WINNOW_PROPERTY(int, min_hits, 2, "",
                  "Minimum number of UT hits on a track, out of 4 layers; a dead layer lowers it, but not below 2", 2,
                  4);
  WINNOW_PROPERTY(float, shift_sigmas, 4.F, "", "Half-width of the window for the first hit, in standard deviations", 0,
                  100);
  WINNOW_PROPERTY(float, window_sigmas, 3.F, "",
                  "Half-width of the windows for the hits after the first, in standard deviations", 0, 100);
  WINNOW_PROPERTY(float, missing_hit_chi2, 9.F, "", "χ² penalty for each layer without a hit");
  WINNOW_PROPERTY(float, ut_alignment_error, 30 * um, "mm", "Error of the place of a UT sector across its strips", 0,
                  10 * mm);
};

}  // namespace winnow
