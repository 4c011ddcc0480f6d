#pragma once

#include "device/conditions/networks.h"
#include "device/kernel/algorithm.h"

namespace winnow {

struct ClassifyMuons {
  WINNOW_ALGORITHM(ClassifyMuons, "Judges each track that passes IsMuon by a network on its hits' distances");
  WINNOW_INPUT(LongTracks, tracks);
  WINNOW_INPUT(MuonHits, hits);
  WINNOW_INPUT(MuonIds, candidates);
  WINNOW_OUTPUT(MuonIds, classified_muon_ids);
  WINNOW_OUTPUT(MuonFeatures, muon_features);
  WINNOW_PROPERTY(float, min_probability, 0.4F, "", "That it is a muon, if half of those that pass IsMuon were", 0, 1);
};

}  // namespace winnow
