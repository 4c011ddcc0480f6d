#pragma once

#include <cstdint>

#include "device/event_model/tracks.h"
#include "device/kernel/algorithm.h"

namespace winnow {

/// One row for each muon hit. All but the claims are used from the first row on, for the hits of the last station.
struct MuonStubTrials : Table {
  WINNOW_TABLE(MuonStubTrials, MuonHits::planned_capacity);
  WINNOW_COLUMNS(int, hit, muon_stations);
  WINNOW_COLUMN(float, x_chi2_per_ndf);
  WINNOW_COLUMN(float, y_chi2_per_ndf);
  WINNOW_COLUMN(float, score);
  WINNOW_COLUMN(int, kept);
  WINNOW_COLUMN(int, claim);
};

struct FindMuonStubs {
  WINNOW_ALGORITHM(FindMuonStubs, "Finds straight tracks with a hit in each muon station");
  WINNOW_INPUT(MuonHits, hits);
  WINNOW_OUTPUT(MuonStubs, muon_stubs, links(hit, hits));
  WINNOW_WORKSPACE(MuonStubTrials, trials);
};

}  // namespace winnow
