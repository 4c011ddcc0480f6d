#pragma once

#include "device/conditions/magnet_model.h"
#include "device/conditions/ut_geometry.h"
#include "device/kernel/algorithm.h"
#include "device/ut/ut_workspaces.h"

namespace winnow {

struct FindUpstreamTracks {
  WINNOW_ALGORITHM(FindUpstreamTracks, "Adds UT hits to Velo tracks, and estimates their momentum");
  WINNOW_INPUT(EndVeloStates, exits);
  WINNOW_INPUT(UtHits, hits);
  WINNOW_OUTPUT(UpstreamTracks, upstream_tracks, links(velo_track, exits.velo_track), links(velo_exit, exits),
                links(ut_hit, hits));
  WINNOW_WORKSPACE(UtWindows, windows);
  WINNOW_WORKSPACE(UtStarts, starts);
  WINNOW_WORKSPACE(UtMatches, best);
  WINNOW_CONDITION(UtGeometry, ut_geometry);
  WINNOW_CONDITION(float, polarity);
  WINNOW_CONDITION(MagnetModel, magnet_model);
  WINNOW_PROPERTY(float, min_p, 1.5F * GeV, "MeV", "Minimum momentum as the UT estimates it, which is good to 20%",
                  100 * MeV);
  WINNOW_PROPERTY(int, crowded_hits, 2400, "", "Number of UT hits beyond which min_p rises with them, up to 4.5 GeV",
                  1);
  WINNOW_PROPERTY(float, min_pt, 100 * MeV, "MeV",
                  "Minimum transverse momentum as the UT estimates it, which is good to 20%");
  WINNOW_PROPERTY(float, window_sigmas, 4.F, "",
                  "Half-width of the windows around a prediction, in standard deviations", 0, 100);
  WINNOW_PROPERTY(float, max_chi2, 25.F, "", "Maximum χ² of the UT hits, with the penalty for a missing one");
  WINNOW_PROPERTY(float, missing_hit_chi2, 12.F, "", "χ² penalty for each layer without a hit");
  WINNOW_PROPERTY(float, ut_alignment_error, 30 * um, "mm", "Error of the place of a UT sector across its strips", 0,
                  10 * mm);
};

}  // namespace winnow
