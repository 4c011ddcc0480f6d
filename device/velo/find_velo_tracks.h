#pragma once

#include <cstdint>

#include "device/conditions/velo_geometry.h"
#include "device/event_model/tracks.h"
#include "device/kernel/algorithm.h"

namespace winnow {

/// Tracks in the making, one row for each hit. A track is a chain of hits from high z to low z.
struct VeloChains : Table {
  WINNOW_TABLE(VeloChains, VeloHits::planned_capacity);
  WINNOW_COLUMN(int, length);    // of the chain up to this hit; 0 for a free hit
  WINNOW_COLUMN(int, previous);  // the hit before it, or `none`
  WINNOW_COLUMN(int, is_end);
  WINNOW_COLUMN(float, seed_score);     // the score of the seed whose middle hit this is
  WINNOW_COLUMN(std::uint64_t, claim);  // to be the next hit of a chain, or the last of a seed
  WINNOW_COLUMN(std::uint64_t, middle_claim);
  WINNOW_COLUMN(std::uint64_t, outer_claim);

  // One row for each hit that looks for partners in the current step: that hit, and the best one that it finds.
  WINNOW_COLUMN(int, active_hit);
  WINNOW_COLUMN(int, best_hit);
};

/// A seed's middle hit is paired with the few free hits of the plane before that are nearest in azimuth.
struct VeloPairs : Table {
  static constexpr int per_hit = 4;

  WINNOW_TABLE(VeloPairs, Capacity{.fixed = 256, .per_velo_byte = 0.1F});
  WINNOW_COLUMNS(int, doublet_partner, per_hit);  // for each active hit
  WINNOW_COLUMN(int, chosen);                     // lists active hit · per_hit + partner
  WINNOW_COLUMN(int, outer);
  WINNOW_COLUMN(int, middle);
  WINNOW_COLUMN(int, inner);
  WINNOW_COLUMN(float, score);
};

/// Each track as seen along z: the points with normal_x·x + normal_y·y = offset.
struct TransverseLines : Table {
  /// A sum is split into this many parts, which fixes its order whatever the width of the lanes.
  static constexpr int parts = 16;
  static constexpr int sums = 5;

  WINNOW_TABLE(TransverseLines, velo_track_capacity);
  WINNOW_COLUMN(float, normal_x);
  WINNOW_COLUMN(float, normal_y);
  WINNOW_COLUMN(float, offset);
  WINNOW_ARRAY(float, partial_sum, 2 * sums * parts);
};

struct FindVeloTracks {
  WINNOW_ALGORITHM(FindVeloTracks, "Finds straight tracks in the Velo, and from them where the beam is");
  WINNOW_INPUT(VeloHits, hits);
  WINNOW_OUTPUT(VeloTracks, velo_candidates, links(hit, hits));
  WINNOW_WORKSPACE(VeloChains, chains);
  WINNOW_WORKSPACE(VeloPairs, pairs);
  WINNOW_WORKSPACE(VeloHits, leftovers);
  WINNOW_WORKSPACE(VeloHits, recentred);
  WINNOW_WORKSPACE(TransverseLines, lines);
  WINNOW_CONDITION(VeloGeometry, velo_geometry);
  WINNOW_CONDITION(Beamline, beamline);
  WINNOW_PROPERTY(float, hit_error, 16 * um, "mm", "Error of a hit in x and in y", 1 * um, 1 * mm);
  WINNOW_PROPERTY(float, kink_per_slope, 6.5F * mrad, "rad",
                  "Scattering angle in one plane per unit of track slope, for pT = 200 MeV");
  WINNOW_PROPERTY(float, least_kink, 1 * mrad, "rad",
                  "Scattering angle in one plane of a soft particle along the beam");
  WINNOW_PROPERTY(float, max_chi2, 50.F, "",
                  "Maximum χ² of a hit that extends a track; it is loose, as scattering has tails");
  WINNOW_PROPERTY(float, max_seed_chi2, 25.F, "",
                  "Maximum χ² of a triplet's third hit about the line through its doublet");
  WINNOW_PROPERTY(float, beam_window, 0.02F, "rad",
                  "Maximum difference in azimuth between a doublet's hits, in the first sweep", 1e-3F, 1);
  WINNOW_PROPERTY(int, crowded_hits, 3500, "",
                  "Number of Velo hits beyond which beam_window falls as one over their square root", 1);
  WINNOW_PROPERTY(float, wide_window, 0.6F, "rad",
                  "Maximum difference in azimuth between a doublet's hits, in the second sweep", 1e-3F, 1);
  WINNOW_PROPERTY(float, max_triplet_score, 6.F, "",
                  "Maximum score of a three-hit track in the first sweep; a worse one frees its hits for the second");
  WINNOW_PROPERTY(int, max_missed_planes, 2, "",
                  "Maximum number of live planes in a row without a hit; a track can slip between the two sides", 0, 4);
  WINNOW_PROPERTY(float, min_beam_shift, 50 * um, "mm",
                  "Minimum distance from the conditions' beam at which the fitted beam replaces it");
  WINNOW_PROPERTY(float, max_beam_shift, 5 * mm, "mm",
                  "Maximum distance from the conditions' beam at which the fitted beam replaces it", 0, 10 * mm);
  WINNOW_PROPERTY(float, min_beam_tracks, 4.5F, "", "Minimum weighted number of tracks that meet in the fitted beam");
};

}  // namespace winnow
