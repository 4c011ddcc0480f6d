#pragma once

#include <cstdint>

#include "device/event_model/tracks.h"
#include "device/kernel/algorithm.h"

namespace winnow {

/// Tracks in the making. A track is a chain of hits, and its state is kept in the row of its latest hit.
struct VeloChains : Table {
  WINNOW_TABLE(VeloChains, VeloHits::planned_capacity);
  WINNOW_COLUMN(int, length);    // of the chain up to this hit; 0 for a free hit
  WINNOW_COLUMN(int, previous);  // the hit before it, at higher z
  WINNOW_COLUMN(int, is_end);
  WINNOW_COLUMN(float, tx);
  WINNOW_COLUMN(float, ty);
  WINNOW_COLUMN(float, lever);  // the distance in z over which the slopes were measured
  WINNOW_COLUMN(float, seed_score);
  WINNOW_COLUMN(std::uint64_t, claim);        // as the next hit of a chain or a seed
  WINNOW_COLUMN(std::uint64_t, outer_claim);  // as the first hit of a seed

  // One row for each hit that is looking for partners in the current step.
  WINNOW_COLUMN(int, seeker);
  WINNOW_COLUMN(int, inner_choice);
  WINNOW_COLUMN(int, outer_choice);
};

struct FindVeloTracks {
  WINNOW_ALGORITHM(FindVeloTracks, "Finds straight tracks in the Velo, plane by plane from the far end");
  WINNOW_INPUT(VeloHits, hits);
  WINNOW_OUTPUT(VeloTracks, velo_tracks);
  WINNOW_WORKSPACE(VeloChains, chains);
  WINNOW_PROPERTY(float, hit_error, 16 * um, "mm", "Error of a hit in x and in y", 1 * um, 1 * mm);
  WINNOW_PROPERTY(float, kink_per_slope, 10 * mrad, "rad", "Scattering in a plane of a soft particle, over its slope");
  WINNOW_PROPERTY(float, least_kink, 1 * mrad, "rad", "Scattering in a plane of a soft particle along the beam");
  WINNOW_PROPERTY(float, max_chi2, 25.F, "", "Of a hit about the line through the two before it");
  WINNOW_PROPERTY(float, seed_window, 0.05F, "rad", "Change of azimuth between a seed's first two hits", 1e-3F, 1);
  WINNOW_PROPERTY(float, max_triplet_score, 8.F, "", "Limit on the seed of a track that finds no fourth hit");
  WINNOW_PROPERTY(int, max_missed_planes, 1, "", "Planes in a row without a hit that a track survives", 0, 4);
};

}  // namespace winnow
