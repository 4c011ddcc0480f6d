#pragma once

#include "device/conditions/magnet_model.h"
#include "device/conditions/scattering_model.h"
#include "device/conditions/scifi_geometry.h"
#include "device/conditions/ut_geometry.h"
#include "device/event_model/tracks.h"
#include "device/kernel/algorithm.h"

namespace winnow {

struct FitLongTracks {
  WINNOW_ALGORITHM(FitLongTracks, "A Kalman filter over all hits of each long track, from the SciFi to the beam");
  WINNOW_INPUT(VeloHits, velo_hits);
  WINNOW_INPUT(VeloTracks, velo_tracks, links(hit, velo_hits));
  WINNOW_INPUT(ScifiHits, scifi_hits);
  WINNOW_INPUT(LongTracks, long_tracks, links(velo_track, velo_tracks), links(ut_hit, ut_hits),
               links(scifi_hit, scifi_hits));
  WINNOW_OPTIONAL_INPUT(UtHits, ut_hits);
  WINNOW_OUTPUT(FittedTracks, fitted_tracks, follows(long_tracks));
  WINNOW_CONDITION(UtGeometry, ut_geometry);
  WINNOW_CONDITION(ScifiGeometry, scifi_geometry);
  WINNOW_CONDITION(float, polarity);
  WINNOW_CONDITION(MagnetModel, magnet_model);
  WINNOW_CONDITION(ScatteringModel, scattering_model);
  WINNOW_PROPERTY(float, velo_error, 13.5F * um, "mm", "Error of a Velo hit in x and in y", 1 * um, 1 * mm);
  WINNOW_PROPERTY(float, ut_error, 55 * um, "mm", "Error of a UT hit across its strip", 1 * um, 10 * mm);
  WINNOW_PROPERTY(float, scifi_error, 90 * um, "mm", "Error of a SciFi hit across its fibre", 1 * um, 10 * mm);
  WINNOW_PROPERTY(float, model_error, 2.5e-3F, "", "Relative momentum error from the magnet model and the energy loss",
                  0, 1);
  WINNOW_PROPERTY(float, scifi_alignment_error, 0.18F * mm, "mm",
                  "Error of the place of a SciFi module across its fibres", 0, 10 * mm);
  WINNOW_PROPERTY(float, ut_alignment_error, 30 * um, "mm", "Error of the place of a UT sector across its strips", 0,
                  10 * mm);
  WINNOW_PROPERTY(float, outlier_chi2, 12.F, "",
                  "The SciFi hit that is furthest from the others is left out if it adds more than this to their χ²");
};

}  // namespace winnow
