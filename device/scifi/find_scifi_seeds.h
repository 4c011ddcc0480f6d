#pragma once

#include <cstdint>

#include "device/conditions/networks.h"
#include "device/event_model/seeds.h"
#include "device/kernel/algorithm.h"

namespace winnow {

/// One row for each SciFi hit.
struct SeedingHits : Table {
  WINNOW_TABLE(SeedingHits, ScifiHits::planned_capacity);
  WINNOW_COLUMN(int, is_settled);       // on a seed that is good enough
  WINNOW_COLUMN(std::uint32_t, tried);  // the fingerprints of tracks in xz
  WINNOW_COLUMN(std::uint64_t, claim);
};

/// Windows of hits. Their owners are first the hits of an x layer, and then the halves of each `SeedingParabolas`.
struct SeedingWindows : Table {
  WINNOW_TABLE(SeedingWindows, Capacity{.fixed = 512, .per_scifi_byte = 0.25F, .power = 2});
  WINNOW_COLUMN(int, first_hit);
  WINNOW_COLUMN(int, end_hit);
  // A u hit at x0 has its v hit near partner_x0 + partner_scale·x0, and lies in the seam if x0 is near seam_x0.
  WINNOW_COLUMN(float, partner_x0);
  WINNOW_COLUMN(float, partner_scale);
  WINNOW_COLUMN(float, partner_reach);
  WINNOW_COLUMN(float, seam_x0);
};

/// One row for each hit in each window.
struct SeedingPairs : Table {
  WINNOW_TABLE(SeedingPairs, Capacity{.fixed = 1024, .per_scifi_byte = 1, .power = 3});
  WINNOW_COLUMN(int, owner);
  WINNOW_COLUMNS(int, hit, 3);  // its own, and the first that it found
  WINNOW_COLUMN(int, prospect);
  WINNOW_COLUMN(int, survivor);
};

/// One row for each pair that has found more hits: all its x hits, or all its stereo hits.
struct SeedingSurvivors : Table {
  WINNOW_TABLE(SeedingSurvivors, Capacity{.fixed = 512, .per_scifi_byte = 0.5F, .power = 3});
  WINNOW_COLUMNS(int, hit, scifi_layers / 2);
  WINNOW_COLUMN(float, y);
  WINNOW_COLUMN(float, score);
  WINNOW_COLUMN(int, complete);
  WINNOW_COLUMN(int, chosen);  // among those that `complete` lists
};

/// Tracks in the xz plane, and the best stereo hits of each so far.
struct SeedingParabolas : Table {
  WINNOW_TABLE(SeedingParabolas, Capacity{.fixed = 256, .per_scifi_byte = 0.125F, .power = 2});
  WINNOW_COLUMNS(int, hit, scifi_layers);
  WINNOW_COLUMN(int, half);
  WINNOW_COLUMN(int, x_hits);
  WINNOW_COLUMN(float, x);
  WINNOW_COLUMN(float, tx);
  WINNOW_COLUMN(float, curvature);
  WINNOW_COLUMN(float, cubic);
  WINNOW_COLUMN(float, bend);
  WINNOW_COLUMN(float, ty_per_y);
  WINNOW_COLUMN(float, y);
  WINNOW_COLUMN(float, score);
  WINNOW_COLUMN(std::uint64_t, claim);
};

/// One row for each of the seeds that were added last.
struct NewSeeds : Table {
  WINNOW_TABLE(NewSeeds, SeedingParabolas::planned_capacity);
  WINNOW_COLUMN(int, parabola);  // unless it is a forward track
};

/// One row for each seed before the clones are removed.
struct SeedScores : Table {
  WINNOW_TABLE(SeedScores, seed_capacity);
  WINNOW_COLUMN(float, score);
  WINNOW_COLUMN(int, kept);
};

struct FindScifiSeeds {
  WINNOW_ALGORITHM(FindScifiSeeds, "Finds tracks in the SciFi alone, and takes over those of the forward tracking");
  WINNOW_INPUT(ScifiHits, hits);
  WINNOW_OPTIONAL_INPUT(LongTracks, forward_tracks);
  WINNOW_OUTPUT(ScifiSeeds, seed_candidates);
  WINNOW_OUTPUT(SeedFeatures, seed_features);
  WINNOW_OUTPUT(ScifiSeeds, scifi_seeds);
  WINNOW_WORKSPACE(SeedingHits, marks);
  WINNOW_WORKSPACE(SeedingWindows, searches);
  WINNOW_WORKSPACE(SeedingPairs, pairs);
  WINNOW_WORKSPACE(SeedingSurvivors, survivors);
  WINNOW_WORKSPACE(SeedingParabolas, parabolas);
  WINNOW_WORKSPACE(NewSeeds, new_seeds);
  WINNOW_WORKSPACE(SeedScores, scores);
  WINNOW_PROPERTY(float, min_p, 1.7F * GeV, "MeV", "Softer particles from the origin are not searched for", 1 * GeV);
  WINNOW_PROPERTY(float, four_x_hits_p, 4 * GeV, "MeV", "A faster particle needs 4 x hits of 6, and a slower one 5");
  WINNOW_PROPERTY(int, min_hits, 9, "", "Of twelve", 8, 12);
  WINNOW_PROPERTY(float, window_sigmas, 3.2F, "", "Half-width of the windows around a prediction", 0, 100);
  WINNOW_PROPERTY(float, pointing_error, 15 * mrad, "rad", "Of dy/dz about the line from the origin, at 1 GeV", 0, 1);
  WINNOW_PROPERTY(float, missing_hit_chi2, 6.F, "", "The penalty for a layer without a hit");
  WINNOW_PROPERTY(float, max_x_chi2, 18.F, "", "Of the x hits, with penalties");
  WINNOW_PROPERTY(float, max_y_chi2, 24.F, "", "Of the stereo hits, with penalties");
  WINNOW_PROPERTY(float, settled_chi2, 8.F, "", "Stereo hits this good end the search for others");
  WINNOW_PROPERTY(int, second_search_x_hits, 5, "",
                  "With fewer x hits, a track must have the middle station's u and v hits", 4, 7);
  WINNOW_PROPERTY(float, min_probability, 0.02F, "", "That a seed is not a ghost", 0, 1);
  WINNOW_PROPERTY(float, settled_probability, 0.95F, "", "The hits of a seed this likely start no other", 0, 1);
  WINNOW_PROPERTY(int, max_shared_x_hits, 3, "", "Hits that a track in xz may share with better ones", 0, 6);
  WINNOW_PROPERTY(int, max_shared_hits, 4, "", "Hits that a seed may share with better ones", 0, 12);
};

}  // namespace winnow
