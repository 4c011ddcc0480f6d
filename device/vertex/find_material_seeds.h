#pragma once

#include "device/kernel/algorithm.h"
#include "device/vertex/displaced_velo_tracks.h"

namespace winnow {

struct MaterialSeeds : Table {
  static constexpr TableInfo info{.product = "material_seeds", .candidate = "material_seed"};
  WINNOW_TABLE(MaterialSeeds, Capacity{.fixed = 128, .per_velo_byte = 0.01F, .power = 2});
  WINNOW_COLUMN(float, z, .unit = "mm", .error = 0.1);
};

struct FindMaterialSeeds {
  WINNOW_ALGORITHM(FindMaterialSeeds, "Lists the places where two Velo tracks that miss the beam meet");
  WINNOW_INPUT(VeloStates, states);
  WINNOW_OUTPUT(MaterialSeeds, material_seeds, own_rows);
  WINNOW_WORKSPACE(DisplacedVeloTracks, displaced);
  WINNOW_PROPERTY(float, min_beam_distance, 3.5F * mm, "mm", "Minimum distance of each track from the beam");
  WINNOW_PROPERTY(float, max_doca, 0.3F * mm, "mm", "Maximum distance between the two tracks");
};

}  // namespace winnow
