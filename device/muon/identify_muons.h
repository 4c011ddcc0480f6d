#pragma once

#include "device/event_model/hits.h"
#include "device/event_model/tracks.h"
#include "device/kernel/algorithm.h"

namespace winnow {

struct MuonCandidates : Table {
  WINNOW_TABLE(MuonCandidates, long_track_capacity);
  WINNOW_COLUMN(int, in_m3);  // one row for each track, like the next
  WINNOW_COLUMN(int, in_m5);
  WINNOW_COLUMN(int, track);
};

struct IdentifyMuons {
  WINNOW_ALGORITHM(IdentifyMuons, "IsMuon: asks for hits around a track's path, in more stations the faster it is");
  WINNOW_INPUT(LongTracks, tracks);
  WINNOW_INPUT(MuonHits, hits);
  WINNOW_OUTPUT(MuonIds, muon_ids);
  WINNOW_WORKSPACE(MuonCandidates, candidates);
  WINNOW_PROPERTY(float, widening, 1.F, "", "Multiplies the fields of interest", 0, 10);
  WINNOW_PROPERTY(float, two_stations_p, 3 * GeV, "MeV", "From here a muon needs M2 and M3; a slower track is none");
  WINNOW_PROPERTY(float, three_stations_p, 6 * GeV, "MeV", "From here a muon also needs M4 or M5");
  WINNOW_PROPERTY(float, four_stations_p, 10 * GeV, "MeV", "From here a muon needs all four stations");
  WINNOW_PROPERTY(bool, any_three, false, "", "Where three or four stations are needed, any three will do");
};

}  // namespace winnow
