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
  WINNOW_ALGORITHM(SelectVeloTracks, "Judges the short Velo tracks by a network");
  WINNOW_INPUT(VeloHits, hits);
  WINNOW_INPUT(VeloTracks, candidates);
  WINNOW_OUTPUT(VeloTracks, velo_tracks);
  WINNOW_OUTPUT(VeloFeatures, velo_features);
  WINNOW_WORKSPACE(VeloVerdicts, verdicts);
  WINNOW_PROPERTY(float, min_probability, 0.4F, "", "That a track towards the magnet is not a ghost", 0, 1);
  WINNOW_PROPERTY(float, min_other_probability, 0.993F, "", "The same for the others, which serve only vertices", 0, 1);
};

}  // namespace winnow
