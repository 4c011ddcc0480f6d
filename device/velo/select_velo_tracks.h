#pragma once

#include "device/conditions/velo_geometry.h"
#include "device/event_model/tracks.h"
#include "device/kernel/algorithm.h"

namespace winnow {

struct VeloVerdicts : Table {
  WINNOW_TABLE(VeloVerdicts, velo_track_capacity);
  WINNOW_COLUMN(int, is_ghost);
  WINNOW_COLUMN(int, kept);
};

/// One row for each short Velo track.
struct VeloFeatures : Table {
  static constexpr TableInfo info{.is_internal = true};

  WINNOW_TABLE(VeloFeatures, velo_track_capacity);
  WINNOW_COLUMN(int, track);
  WINNOW_FEATURES(
      "hits missed_planes log_slope2 log_miss2 log_length log_beam_distance log_beam_z is_forward log_min_radius "
      "log_max_radius inward_radius_to_edge inward_radius outward_radius log_event_hits");
};

struct SelectVeloTracks {
  WINNOW_ALGORITHM(SelectVeloTracks, "Rejects ghosts among the Velo tracks of three or four hits, by a network");
  WINNOW_INPUT(VeloHits, hits);
  WINNOW_INPUT(VeloTracks, candidates, links(hit, hits));
  WINNOW_OUTPUT(VeloTracks, velo_tracks, links(hit, hits));
  WINNOW_OUTPUT(VeloFeatures, velo_features, links(track, candidates));
  WINNOW_WORKSPACE(VeloVerdicts, verdicts);
  WINNOW_CONDITION(VeloGeometry, velo_geometry);
  WINNOW_NETWORK(network, velo_features, 24, .name = "velo_tracks", .label = "is_true");
  WINNOW_PROPERTY(float, min_probability, 0.4F, "",
                  "Minimum probability that a short track towards the UT is not a ghost", 0, 1);
  WINNOW_PROPERTY(
      float, min_other_probability, 0.993F, "",
      "Minimum probability that a short track which misses the UT, and serves only vertices, is not a ghost", 0, 1);
  WINNOW_PROPERTY(float, dead_plane_log_odds, 1.F, "",
                  "Added to the log-odds of a short track for each plane in which it crosses a dead sensor", 0, 100);
};

}  // namespace winnow
