#pragma once

#include "device/event_model/impact_parameters.h"
#include "device/event_model/primary_vertices.h"
#include "device/event_model/two_track_vertices.h"
#include "device/kernel/algorithm.h"

namespace winnow {

/// One row for each vertex.
struct TwoTrackFeatures : Table {
  static constexpr TableInfo info{.is_internal = true};

  WINNOW_TABLE(TwoTrackFeatures, TwoTrackVertices::planned_capacity);
  WINNOW_FEATURES(
      "log_flight_chi2 log_min_chi2_ip log_min_pt log_sum_pt log_pt log_max_chi2_ip log_vertex_chi2 log_corrected_mass "
      "log_mass log_pointing log_flight_radius log_isolation log_extra_pt is_neutral");
};

/// One row for each vertex: how much it looks like part of a beauty hadron's decay, and of a charm hadron's, from 0
/// to 1.
struct TwoTrackScores : Table {
  static constexpr TableInfo info{.is_remade = true};
  WINNOW_TABLE(TwoTrackScores, TwoTrackVertices::planned_capacity);
  WINNOW_COLUMN(float, score);
  WINNOW_COLUMN(float, charm_score);
};

struct ScoreTwoTrackVertices {
  WINNOW_ALGORITHM(ScoreTwoTrackVertices,
                   "Scores vertices as heavy-flavour decays, by networks that are monotonic in displacement and pT");
  WINNOW_INPUT(TwoTrackVertices, vertices, links(track, tracks), links(primary_vertex, primaries));
  WINNOW_INPUT(FittedTracks, tracks);
  WINNOW_INPUT(ImpactParameters, impacts, follows(tracks));
  WINNOW_INPUT(PrimaryVertices, primaries);
  WINNOW_OUTPUT(TwoTrackScores, two_track_scores, follows(vertices));
  WINNOW_OUTPUT(TwoTrackFeatures, two_track_features, follows(vertices));
  /// It is roughly that of the lines.
  static constexpr const char* preselection =
      "log_min_chi2_ip>1.3863 log_min_pt>-1.6094 log_pt>-0.2231 log_vertex_chi2<3.0445";
  WINNOW_NETWORK(network, two_track_features, 16, .name = "two_track", .label = "is_beauty_signal",
                 .weighting = "by_class", .preselection = preselection, .rising_inputs = 6);
  WINNOW_NETWORK(charm_network, two_track_features, 16, .name = "two_track_charm", .label = "is_charm_signal",
                 .weighting = "by_class", .preselection = preselection, .rising_inputs = 6);
};

}  // namespace winnow
