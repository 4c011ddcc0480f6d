#pragma once

#include "device/conditions/magnet_model.h"
#include "device/conditions/tracker_modules.h"
#include "device/conditions/ut_geometry.h"
#include "device/event_model/primary_vertices.h"
#include "device/event_model/tracks.h"
#include "device/kernel/algorithm.h"

namespace winnow {

/// Counters never fall, so the sums of positive and negative residuals are kept apart.
struct ModuleCounters : Table {
  WINNOW_TABLE(ModuleCounters, Capacity{});
  WINNOW_COUNTERS(velo_half_hits, 2, "Long tracks that start in this half of the Velo and near a primary vertex");
  WINNOW_COUNTERS(velo_half_x_plus_um, 2, "Sum of the positive distances in x from a vertex to this half's tracks");
  WINNOW_COUNTERS(velo_half_x_minus_um, 2, "Sum of the negative distances in x from a vertex to this half's tracks");
  WINNOW_COUNTERS(velo_half_y_plus_um, 2, "Sum of the positive distances in y from a vertex to this half's tracks");
  WINNOW_COUNTERS(velo_half_y_minus_um, 2, "Sum of the negative distances in y from a vertex to this half's tracks");
  WINNOW_COUNTERS(velo_module_hits, VeloGeometry::modules, "Long tracks with a hit in this Velo module");
  WINNOW_COUNTERS(velo_module_misses, VeloGeometry::modules, "Long tracks that cross this Velo module without a hit");
  WINNOW_COUNTERS(velo_module_x_plus_um, VeloGeometry::modules, "Sum of this Velo module's positive residuals in x");
  WINNOW_COUNTERS(velo_module_x_minus_um, VeloGeometry::modules, "Sum of this Velo module's negative residuals in x");
  WINNOW_COUNTERS(velo_module_y_plus_um, VeloGeometry::modules, "Sum of this Velo module's positive residuals in y");
  WINNOW_COUNTERS(velo_module_y_minus_um, VeloGeometry::modules, "Sum of this Velo module's negative residuals in y");
  WINNOW_COUNTERS(ut_stave_hits, ut_staves, "Long tracks with a hit in this UT stave");
  WINNOW_COUNTERS(ut_stave_misses, ut_staves, "Long tracks that cross this UT stave without a hit");
  WINNOW_COUNTERS(ut_stave_x_plus_um, ut_staves, "Sum of this UT stave's positive residuals");
  WINNOW_COUNTERS(ut_stave_x_minus_um, ut_staves, "Sum of this UT stave's negative residuals");
  WINNOW_COUNTERS(scifi_module_hits, scifi_modules, "Long tracks with a hit in this SciFi module");
  WINNOW_COUNTERS(scifi_module_misses, scifi_modules, "Long tracks that cross this SciFi module without a hit");
  WINNOW_COUNTERS(scifi_module_x_plus_um, scifi_modules, "Sum of this SciFi module's positive residuals");
  WINNOW_COUNTERS(scifi_module_x_minus_um, scifi_modules, "Sum of this SciFi module's negative residuals");
};

struct MonitorModules {
  WINNOW_FILTER(MonitorModules, "Counts the hits, misses and residuals of long tracks in each tracker module");
  WINNOW_INPUT(VeloHits, velo_hits);
  WINNOW_INPUT(VeloTracks, velo_tracks, links(hit, velo_hits));
  WINNOW_INPUT(PrimaryVertices, vertices);
  WINNOW_INPUT(ScifiHits, scifi_hits);
  WINNOW_INPUT(LongTracks, long_tracks, links(velo_track, velo_tracks), links(ut_hit, ut_hits),
               links(scifi_hit, scifi_hits));
  WINNOW_INPUT(FittedTracks, fitted_tracks, follows(long_tracks));
  WINNOW_OPTIONAL_INPUT(UtHits, ut_hits);
  WINNOW_OUTPUT(ModuleCounters, module_counters, own_rows);
  WINNOW_CONDITION(UtGeometry, ut_geometry);
  WINNOW_CONDITION(ScifiGeometry, scifi_geometry);
  WINNOW_CONDITION(MagnetModel, magnet_model);
  WINNOW_PROPERTY(float, prescale, 0.25F, "", "Share of the events that are monitored", 0, 1);
  WINNOW_PROPERTY(float, min_p, 5 * GeV, "MeV", "Minimum momentum of a monitored track");
};

}  // namespace winnow
