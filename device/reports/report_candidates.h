#pragma once

#include "device/event_model/reports.h"
#include "device/event_model/seeds.h"
#include "device/event_model/selections.h"
#include "device/event_model/two_track_vertices.h"
#include "device/kernel/algorithm.h"

namespace winnow {

/// One row for each row of the selections, or for each fitted track.
struct ReportLists : Table {
  WINNOW_TABLE(ReportLists, Selections::planned_capacity);
  WINNOW_COLUMN(int, row);
  WINNOW_COLUMN(std::uint32_t, is_used);
};

/// The generator puts this step behind each kernel of lines whose candidates are made of fitted tracks.
struct ReportCandidates {
  WINNOW_ALGORITHM(ReportCandidates, "Gathers the candidates that fired a line, with their tracks and hits");
  WINNOW_INPUT(Selections, selections);
  WINNOW_INPUT(FittedTracks, fitted);
  WINNOW_OPTIONAL_INPUT(TwoTrackVertices, vertices);
  WINNOW_OPTIONAL_INPUT(VertexPairs, pairs);
  WINNOW_OPTIONAL_INPUT(LongTracks, long_tracks);
  WINNOW_OPTIONAL_INPUT(DownstreamTracks, downstream_tracks);
  WINNOW_OPTIONAL_INPUT(VeloTracks, velo_tracks);
  WINNOW_OPTIONAL_INPUT(ScifiSeeds, seeds);
  WINNOW_OPTIONAL_INPUT(VeloHits, velo_hits);
  WINNOW_OPTIONAL_INPUT(UtHits, ut_hits);
  WINNOW_OPTIONAL_INPUT(ScifiHits, scifi_hits);
  WINNOW_OUTPUT(ReportedCandidates, candidates, own_rows);
  WINNOW_OUTPUT(ReportedTracks, tracks, links(track, fitted), links(first_hit, hits));
  WINNOW_OUTPUT(ReportedHits, hits, own_rows);
  WINNOW_WORKSPACE(ReportLists, lists);
};

}  // namespace winnow
