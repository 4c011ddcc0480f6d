#pragma once

#include "device/event_model/reports.h"
#include "device/event_model/seeds.h"
#include "device/kernel/algorithm.h"

namespace winnow {

/// The generator puts this step behind the lines, for each list of fitted tracks that their candidates are made of.
struct ReportTracks {
  WINNOW_ALGORITHM(ReportTracks,
                   "Gathers the states and hits of an accepted event's tracks, for its selection reports");
  WINNOW_INPUT(FittedTracks, fitted);
  WINNOW_OPTIONAL_INPUT(LongTracks, long_tracks);
  WINNOW_OPTIONAL_INPUT(DownstreamTracks, downstream_tracks);
  WINNOW_OPTIONAL_INPUT(VeloTracks, velo_tracks);
  WINNOW_OPTIONAL_INPUT(ScifiSeeds, seeds);
  WINNOW_OPTIONAL_INPUT(VeloHits, velo_hits);
  WINNOW_OPTIONAL_INPUT(UtHits, ut_hits);
  WINNOW_OPTIONAL_INPUT(ScifiHits, scifi_hits);
  WINNOW_OUTPUT(ReportedTracks, reported_tracks, links(first_hit, reported_hits));
  WINNOW_OUTPUT(ReportedHits, reported_hits, own_rows);
};

}  // namespace winnow
