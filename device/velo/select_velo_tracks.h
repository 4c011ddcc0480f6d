#pragma once

#include "device/conditions/networks.h"
#include "device/kernel/algorithm.h"

namespace winnow {

struct VeloVerdicts : Table {
  WINNOW_TABLE(VeloVerdicts, velo_track_capacity);
  WINNOW_COLUMN(int, is_ghost);
  WINNOW_COLUMN(int, kept);
};

struct SelectVeloTracks {
  WINNOW_ALGORITHM(SelectVeloTracks, "Rejects ghosts among the Velo tracks of three or four hits, by a network");
  WINNOW_INPUT(VeloHits, hits);
  WINNOW_INPUT(VeloTracks, candidates);
  WINNOW_OUTPUT(VeloTracks, velo_tracks);
  WINNOW_OUTPUT(VeloFeatures, velo_features);
  WINNOW_WORKSPACE(VeloVerdicts, verdicts);
  WINNOW_PROPERTY(float, min_probability, 0.4F, "",
                  "Minimum probability that a short track towards the UT is not a ghost", 0, 1);
  WINNOW_PROPERTY(
      float, min_other_probability, 0.993F, "",
      "Minimum probability that a short track which misses the UT, and serves only vertices, is not a ghost", 0, 1);
};

}  // namespace winnow
