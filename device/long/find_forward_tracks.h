#pragma once

#include <cstdint>

#include "device/conditions/magnet_model.h"
#include "device/conditions/scifi_geometry.h"
#include "device/event_model/tracks.h"
#include "device/kernel/algorithm.h"

namespace winnow {

/// One row for each upstream track: its best candidate so far.
struct ForwardResults : Table {
  WINNOW_TABLE(ForwardResults, velo_track_capacity);
  WINNOW_COLUMN(std::uint64_t, claim);
  WINNOW_COLUMN(float, score);
  WINNOW_COLUMN(float, chi2);
  WINNOW_COLUMNS(int, hit, scifi_layers);
  WINNOW_COLUMNS(float, state, 5);  // x, y, tx, ty and qop
  WINNOW_COLUMN(int, kept);
};

/// Two rows for each upstream track, one for each half of the SciFi: its window of seed hits.
struct ForwardSearches : Table {
  WINNOW_TABLE(ForwardSearches, Capacity{.fixed = 128, .per_velo_byte = 0.1F});
  WINNOW_COLUMN(int, first_hit);
  WINNOW_COLUMN(int, end_hit);
  // A seed at x has its partner near partner_x0 + partner_scale·x.
  WINNOW_COLUMN(float, partner_x0);
  WINNOW_COLUMN(float, partner_scale);
  WINNOW_COLUMN(float, partner_half_window);
};

/// One row for each hit in each window.
struct ForwardSeeds : Table {
  WINNOW_TABLE(ForwardSeeds, Capacity{.fixed = 1024, .per_velo_byte = 0.6F, .power = 2});
  WINNOW_COLUMN(int, search);
  WINNOW_COLUMN(int, hit);
  WINNOW_COLUMN(int, partner);
  WINNOW_COLUMN(int, paired);  // lists the seeds that have a partner
};

/// One row for each seed with a partner.
struct ForwardCandidates : Table {
  WINNOW_TABLE(ForwardCandidates, Capacity{.fixed = 256, .per_velo_byte = 0.2F, .power = 3});
  WINNOW_COLUMN(int, search);  // `none` without enough x hits
  WINNOW_COLUMN(float, offset);
  WINNOW_COLUMNS(int, x_hit, scifi_layers / 2);
  // These columns are filled only for the candidates with enough x hits, which `complete` lists.
  WINNOW_COLUMN(int, complete);
  WINNOW_COLUMNS(int, hit, scifi_layers);
  WINNOW_COLUMN(float, score);
  WINNOW_COLUMN(float, chi2);
  WINNOW_COLUMNS(float, state, 5);
};

struct ScifiHitClaims : Table {
  WINNOW_TABLE(ScifiHitClaims, ScifiHits::planned_capacity);
  WINNOW_COLUMN(int, claim);
};

struct FindForwardTracks {
  WINNOW_ALGORITHM(FindForwardTracks, "Follows upstream tracks through the magnet into the SciFi");
  WINNOW_INPUT(EndVeloStates, exits);
  WINNOW_INPUT(UpstreamTracks, upstream, links(velo_exit, exits));
  WINNOW_INPUT(ScifiHits, hits);
  WINNOW_OUTPUT(LongTracks, long_tracks, links(velo_track, exits.velo_track), links(ut_hit, upstream.ut_hit),
                links(scifi_hit, hits));
  WINNOW_WORKSPACE(ForwardResults, best);
  WINNOW_WORKSPACE(ForwardSearches, searches);
  WINNOW_WORKSPACE(ForwardSeeds, seeds);
  WINNOW_WORKSPACE(ForwardCandidates, candidates);
  WINNOW_WORKSPACE(ScifiHitClaims, claims);
  WINNOW_CONDITION(ScifiGeometry, scifi_geometry);
  WINNOW_CONDITION(float, polarity);
  WINNOW_CONDITION(MagnetModel, magnet_model);
  WINNOW_PROPERTY(float, min_p, 1.8F * GeV, "MeV", "Minimum momentum that the search windows cover", 1 * GeV);
  WINNOW_PROPERTY(int, crowded_hits, 9000, "", "Number of SciFi hits beyond which min_p rises with them, up to 4.5 GeV",
                  1);
  WINNOW_PROPERTY(float, momentum_sigmas, 3.5F, "",
                  "Half-width of the window around the UT's momentum, in standard deviations", 0, 100);
  WINNOW_PROPERTY(float, partner_sigmas, 4.F, "",
                  "Half-width of the window for a doublet's second x hit, in standard deviations", 0, 100);
  WINNOW_PROPERTY(float, window_sigmas, 4.F, "",
                  "Half-width of the windows for the hits after the doublet, in standard deviations", 0, 100);
  WINNOW_PROPERTY(int, min_x_hits, 5, "", "Minimum number of x hits on a track, out of 6 layers", 4, 6);
  WINNOW_PROPERTY(int, min_hits, 9, "", "Minimum number of SciFi hits on a track, out of 12 layers", 8, 12);
  WINNOW_PROPERTY(float, missing_hit_chi2, 8.F, "", "χ² penalty for each layer without a hit");
  WINNOW_PROPERTY(float, max_chi2, 46.F, "",
                  "Maximum χ² of the SciFi fits plus the match with the Velo and the UT, with penalties");
  WINNOW_PROPERTY(float, settled_chi2, 20.F, "",
                  "A track with a candidate at or below this χ² skips the second search");
  WINNOW_PROPERTY(float, ut_slope_sigmas, 2.F, "",
                  "Error of the dx/dz in the SciFi that the UT predicts, over that of the magnet model", 1, 1000);
  WINNOW_PROPERTY(int, max_shared_hits, 2, "", "Maximum number of SciFi hits that a track shares with better ones", 0,
                  12);
  WINNOW_PROPERTY(float, scifi_alignment_error, 0.15F * mm, "mm",
                  "Error of the place of a SciFi module across its fibres", 0, 10 * mm);
  WINNOW_PROPERTY(float, ut_alignment_error, 30 * um, "mm", "Error of the place of a UT sector across its strips", 0,
                  10 * mm);
};

}  // namespace winnow
