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
  WINNOW_PROPERTY(float, min_probability, 0.4F, "",
                  "Minimum muon probability, for a prior of one half among the tracks that pass IsMuon", 0, 1);
};

}  // namespace winnow
