#pragma once

#include "device/conditions/muon_geometry.h"
#include "device/event_model/banks/raw_banks.h"
#include "device/event_model/hits.h"
#include "device/kernel/algorithm.h"

namespace winnow {

/// The channels that fired, in the order of the banks.
struct MuonDigits : Table {
  WINNOW_TABLE(MuonDigits, Capacity{.fixed = 16, .per_muon_byte = 0.6F});
  WINNOW_COLUMN(int, channel);
  WINNOW_COLUMN(int, time);
  WINNOW_COLUMN(int, region);
  WINNOW_COLUMN(int, place);
  WINNOW_COLUMN(int, hit_begin);  // the first hit of the digit at each sorted place
};

struct DecodeMuon {
  WINNOW_ALGORITHM(DecodeMuon, "Turns the muon system's pads and crossing strips into hits");
  WINNOW_INPUT(MuonBanks, banks);
  WINNOW_OUTPUT(MuonHits, muon_hits, own_rows);
  WINNOW_WORKSPACE(MuonDigits, digits);
  WINNOW_CONDITION(MuonGeometry, muon_geometry);
};

}  // namespace winnow
