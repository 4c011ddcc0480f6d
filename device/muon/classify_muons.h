#pragma once

#include "device/conditions/scattering_model.h"
#include "device/event_model/tracks.h"
#include "device/kernel/algorithm.h"

namespace winnow {

/// One row for each track that passes IsMuon.
struct MuonFeatures : Table {
  static constexpr TableInfo info{.is_internal = true};

  WINNOW_TABLE(MuonFeatures, long_track_capacity);
  WINNOW_COLUMN(int, track);
  WINNOW_FEATURES(
      "log_inverse_p m3_chi m2_chi m4_chi m5_chi m2_distance m4_distance m5_distance uncrossed_hits log_m3_variance "
      "log_m2_rivals log_m3_rivals");
};

struct ClassifyMuons {
  WINNOW_ALGORITHM(ClassifyMuons, "Judges each track that passes IsMuon by a network on its hits' distances");
  WINNOW_INPUT(LongTracks, tracks);
  WINNOW_INPUT(MuonHits, hits);
  WINNOW_INPUT(MuonIds, candidates, follows(tracks));
  WINNOW_OUTPUT(MuonIds, classified_muon_ids, follows(tracks));
  WINNOW_OUTPUT(MuonScores, muon_scores, follows(tracks));
  WINNOW_OUTPUT(MuonFeatures, muon_features, links(track, tracks));
  WINNOW_CONDITION(ScatteringModel, scattering_model);
  WINNOW_NETWORK(network, muon_features, 12, .name = "muons", .label = "is_muon",
                 .weighting = "by_class_at_each_momentum");
  WINNOW_PROPERTY(float, min_probability, 0.55F, "",
                  "Minimum muon probability, for a prior of one half among the tracks that pass IsMuon", 0, 1);
};

}  // namespace winnow
