#pragma once

#include <cstdint>

#include "device/conditions/magnet_model.h"
#include "device/conditions/scifi_geometry.h"
#include "device/event_model/seeds.h"
#include "device/event_model/tracks.h"
#include "device/kernel/algorithm.h"
#include "device/tracking/scifi_occupancy.h"

namespace winnow {

/// One row for each SciFi hit.
struct SeedingHits : Table {
  WINNOW_TABLE(SeedingHits, ScifiHits::planned_capacity);
  WINNOW_COLUMN(int, is_settled);       // whether it is on a seed so good that it starts no other
  WINNOW_COLUMN(std::uint32_t, tried);  // the fingerprints of tracks in xz
  WINNOW_COLUMN(int, claim);
};

/// Windows of hits. Their owners are first the hits of an x layer, and then the halves of each `SeedingParabolas`.
struct SeedingWindows : Table {
  WINNOW_TABLE(SeedingWindows, Capacity{.fixed = 512, .per_scifi_byte = 0.25F, .power = 2});
  WINNOW_COLUMN(int, first_hit);
  WINNOW_COLUMN(int, end_hit);
};

/// One row for each hit in a window that is worth a closer look.
struct SeedingPairs : Table {
  WINNOW_TABLE(SeedingPairs, Capacity{.fixed = 1024, .per_scifi_byte = 1, .power = 3});
  WINNOW_COLUMN(int, owner);
  /// The hit in the window, and then the two of the middle station in a search for x hits.
  WINNOW_COLUMNS(int, hit, 3);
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
  WINNOW_COLUMN(int, x_hits);  // with the dead layers
  WINNOW_COLUMN(float, x);
  WINNOW_COLUMN(float, tx);
  WINNOW_COLUMN(float, curvature);
  WINNOW_COLUMN(float, cubic);
  WINNOW_COLUMN(float, signed_inverse_p);
  WINNOW_COLUMN(float, ty_per_y);
  WINNOW_COLUMN(float, y);
  WINNOW_COLUMN(float, score);
  WINNOW_COLUMN(std::uint64_t, claim);
  // A u hit at x0 has its hit in each later stereo layer within the `cells` that start at place + scale·x0.
  WINNOW_COLUMNS(float, place, scifi_layers / 2 - 1);
  WINNOW_COLUMNS(float, scale, scifi_layers / 2 - 1);
  WINNOW_COLUMNS(int, cells, scifi_layers / 2 - 1);
  WINNOW_COLUMN(int, max_empty_windows);
  WINNOW_COLUMN(float, seam_x0);  // a u hit near it lies in the seam
};

/// One row for each of the seeds that were added last.
struct NewSeeds : Table {
  WINNOW_TABLE(NewSeeds, SeedingParabolas::planned_capacity);
  WINNOW_COLUMN(int, parabola);  // the seed's parabola; unused for a forward track
};

/// One row for each seed before the clones are removed.
struct SeedScores : Table {
  WINNOW_TABLE(SeedScores, seed_capacity);
  WINNOW_COLUMN(float, score);
  WINNOW_COLUMN(int, kept);
};

/// One row for each seed, before the clones are removed.
struct SeedFeatures : Table {
  static constexpr TableInfo info{.is_internal = true};

  WINNOW_TABLE(SeedFeatures, seed_capacity);
  WINNOW_FEATURES(
      "log_inverse_p log_x log_y x_chi y_chi x_hits stereo_hits root_pointing_pull curvature_pull log_slope2 "
      "log_event_hits");
};

struct FindScifiSeeds {
  WINNOW_ALGORITHM(FindScifiSeeds, "Finds tracks in the SciFi alone, and takes over those of the forward tracking");
  WINNOW_INPUT(ScifiHits, hits);
  WINNOW_OPTIONAL_INPUT(LongTracks, forward_tracks, links(scifi_hit, hits));
  WINNOW_OUTPUT(ScifiSeeds, seed_candidates, links(hit, hits), links(velo_track, forward_tracks.velo_track));
  WINNOW_OUTPUT(SeedFeatures, seed_features, follows(seed_candidates));
  WINNOW_OUTPUT(ScifiSeeds, scifi_seeds, links(hit, hits), links(velo_track, forward_tracks.velo_track));
  WINNOW_WORKSPACE(SeedingHits, marks);
  WINNOW_WORKSPACE(ScifiOccupancy, occupancy);
  WINNOW_WORKSPACE(SeedingWindows, searches);
  WINNOW_WORKSPACE(SeedingPairs, pairs);
  WINNOW_WORKSPACE(SeedingSurvivors, survivors);
  WINNOW_WORKSPACE(SeedingParabolas, parabolas);
  WINNOW_WORKSPACE(NewSeeds, new_seeds);
  WINNOW_WORKSPACE(SeedScores, scores);
  WINNOW_CONDITION(ScifiGeometry, scifi_geometry);
  WINNOW_CONDITION(MagnetModel, magnet_model);
  /// It decides which hits start further seeds, so it is trained twice.
  WINNOW_NETWORK(network, seed_features, 24, .name = "seeds", .label = "is_true", .rounds = 2);
  WINNOW_PROPERTY(float, min_p, 1.1F * GeV, "MeV",
                  "Minimum momentum that the search windows cover, for a particle from the origin", 1 * GeV);
  WINNOW_PROPERTY(float, soft_p, 4 * GeV, "MeV", "Momentum below which max_soft_slope holds", 1 * GeV);
  WINNOW_PROPERTY(float, max_soft_slope, 0.175F, "",
                  "Maximum |dx/dz| before the magnet of a soft track that it turns back", 0, 1);
  WINNOW_PROPERTY(int, crowded_hits, 8000, "",
                  "Number of SciFi hits beyond which min_p rises with them, up to 4.5 GeV, and the limits on χ² fall",
                  1);
  WINNOW_PROPERTY(float, four_x_hits_p, 4 * GeV, "MeV",
                  "Momentum above which a track needs only 4 of the 6 x hits, not 5");
  WINNOW_PROPERTY(int, min_hits, 9, "", "Minimum number of SciFi hits on a track, out of 12 layers", 8, 12);
  WINNOW_PROPERTY(float, window_sigmas, 3.2F, "",
                  "Half-width of the windows around a prediction, in standard deviations", 0, 100);
  WINNOW_PROPERTY(float, occupancy_sigmas, 1.8F, "",
                  "The same for the map of occupied millimetres, which is asked first and widens them by up to 1 mm", 0,
                  100);
  WINNOW_PROPERTY(float, pointing_error, 15 * mrad, "rad", "Spread of dy/dz about the line from the origin, at 1 GeV",
                  0, 1);
  WINNOW_PROPERTY(float, missing_hit_chi2, 6.F, "", "χ² penalty for each layer without a hit");
  WINNOW_PROPERTY(float, max_x_chi2, 14.F, "", "Maximum χ² of the x hits, with the penalties for missing ones");
  WINNOW_PROPERTY(float, max_y_chi2, 24.F, "", "Maximum χ² of the stereo hits, with the penalties for missing ones");
  WINNOW_PROPERTY(float, settled_chi2, 14.F, "",
                  "A track whose stereo hits are at or below this χ² skips the second stereo search");
  WINNOW_PROPERTY(int, second_search_x_hits, 5, "",
                  "Minimum number of x hits for a second stereo search, which starts in the first station", 4, 7);
  WINNOW_PROPERTY(float, min_probability, 0.02F, "", "Minimum probability that a seed is not a ghost", 0, 1);
  WINNOW_PROPERTY(float, settled_probability, 0.85F, "",
                  "The hits of a seed with at least this probability start no other seed", 0, 1);
  WINNOW_PROPERTY(int, max_shared_x_hits, 2, "", "Maximum number of x hits that a track in xz shares with better ones",
                  0, 6);
  WINNOW_PROPERTY(int, max_shared_hits, 4, "", "Maximum number of hits that a seed shares with better ones", 0, 12);
  WINNOW_PROPERTY(float, scifi_alignment_error, 0.15F * mm, "mm",
                  "Error of the place of a SciFi module across its fibres", 0, 10 * mm);
};

}  // namespace winnow
