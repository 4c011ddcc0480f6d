#pragma once

#include "device/conditions/muon_windows.h"
#include "device/event_model/hits.h"
#include "device/event_model/tracks.h"
#include "device/kernel/algorithm.h"

namespace winnow {

struct MuonCandidates : Table {
  WINNOW_TABLE(MuonCandidates, long_track_capacity);
  /// Whether each long track has a hit in M3, and in M5.
  WINNOW_COLUMN(int, in_m3);
  WINNOW_COLUMN(int, in_m5);
  WINNOW_COLUMN(int, track);
};

struct IdentifyMuons {
  WINNOW_ALGORITHM(IdentifyMuons, "IsMuon: asks for hits around a track's path, in more stations at higher momentum");
  WINNOW_INPUT(LongTracks, tracks);
  WINNOW_INPUT(MuonHits, hits);
  WINNOW_OUTPUT(MuonIds, muon_ids, follows(tracks));
  WINNOW_WORKSPACE(MuonCandidates, candidates);
  WINNOW_CONDITION(MuonWindows, muon_windows);
  WINNOW_PROPERTY(float, widening, 1.F, "", "Factor on the widths of the fields of interest", 0, 10);
  WINNOW_PROPERTY(float, two_stations_p, 3 * GeV, "MeV",
                  "Minimum momentum of a muon, from which it needs hits in M2 and M3");
  WINNOW_PROPERTY(float, three_stations_p, 6 * GeV, "MeV", "Momentum from which a muon also needs a hit in M4 or M5");
  WINNOW_PROPERTY(float, four_stations_p, 10 * GeV, "MeV",
                  "Momentum from which a muon needs hits in all four stations");
  WINNOW_PROPERTY(bool, any_three, false, "", "Where three or four stations are needed, any three will do");
};

}  // namespace winnow
