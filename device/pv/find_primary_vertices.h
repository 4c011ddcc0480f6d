#pragma once

#include "device/event_model/primary_vertices.h"
#include "device/event_model/tracks.h"
#include "device/kernel/algorithm.h"
#include "device/primitives/symmetric3.h"

namespace winnow {

/// The tracks that come from the beam, sorted by bin of z, and their density along it.
struct BeamTracks : Table {
  using SortAxis = Axis<-576, 320, 224>;
  using DensityAxis = Axis<-576, 320, 3584>;

  WINNOW_TABLE(BeamTracks, velo_track_capacity);
  WINNOW_COLUMN(float, x);
  WINNOW_COLUMN(float, y);
  WINNOW_COLUMN(float, z);
  WINNOW_COLUMN(float, tx);
  WINNOW_COLUMN(float, ty);
  WINNOW_COLUMN(float, inverse_variance);  // of x and of y
  WINNOW_COLUMN(float, is_backward);       // 1 or 0
  /// The height and the curvature of the parabola that the track adds to the density.
  WINNOW_COLUMN(float, height);
  WINNOW_COLUMN(float, curvature);
  WINNOW_COLUMN(float, affinity_sum);  // the sum of the track's affinities to all vertices
  WINNOW_COLUMN(int, velo_track);      // this and the next three are in the order before sorting
  WINNOW_COLUMN(int, bin);
  WINNOW_COLUMN(int, place);
  WINNOW_COLUMN(int, spare);
  WINNOW_ARRAY(int, bin_begin, SortAxis::bins + 1);
  WINNOW_ARRAY(int, density, DensityAxis::bins);
  WINNOW_ARRAY(int, peak, DensityAxis::bins);
};

struct VertexSeeds : Table {
  /// A vertex's sums are split into this many parts, which fixes their order whatever the width of the lanes.
  static constexpr int parts = 16;
  static constexpr int sums = 10;
  using Parts = std::array<float, parts>;

  WINNOW_TABLE(VertexSeeds, Capacity{.fixed = 32, .per_velo_byte = 0.005F});
  WINNOW_COLUMN(int, peak);
  WINNOW_COLUMN(float, seed_z);
  WINNOW_COLUMN(float, x);
  WINNOW_COLUMN(float, y);
  WINNOW_COLUMN(float, z);
  WINNOW_COLUMN(float, weight);  // the sum of its tracks' shares
  // Means over its tracks: of being backward, of how well they fit, and of their common direction, each from 0 to 1.
  WINNOW_COLUMN(float, backward_share);
  WINNOW_COLUMN(float, fit_quality);
  WINNOW_COLUMN(float, collimation);
  WINNOW_COLUMN(float, z_variance);
  WINNOW_COLUMN(float, transverse_variance);
  WINNOW_COLUMN(int, is_good);
  WINNOW_COLUMN(int, kept);
  WINNOW_COLUMN(Symmetric3<float>, covariance);
  WINNOW_COLUMNS(Parts, partial_sum, sums);
};

/// One row for each vertex that is in doubt.
struct VertexFeatures : Table {
  static constexpr TableInfo info{.is_internal = true};

  WINNOW_TABLE(VertexFeatures, VertexSeeds::planned_capacity);
  WINNOW_COLUMN(int, seed);
  WINNOW_COLUMN(float, z);
  WINNOW_COLUMN(float, z_error);
  WINNOW_FEATURES(
      "log_tracks log_z_error log_beam_distance2 log_beam_chi2 backward_share fit_quality collimation "
      "log_tracks_before log_distance_before log_tracks_behind log_distance_behind log_abs_z log_event_tracks");
};

struct FindPrimaryVertices {
  WINNOW_ALGORITHM(FindPrimaryVertices, "Finds peaks in the z of tracks at the beam, and fits a vertex to each");
  WINNOW_INPUT(VeloStates, states);
  WINNOW_OUTPUT(PrimaryVertices, primary_vertices, own_rows);
  WINNOW_OUTPUT(VertexFeatures, vertex_features, own_rows);
  WINNOW_WORKSPACE(BeamTracks, tracks);
  WINNOW_WORKSPACE(VertexSeeds, seeds);
  WINNOW_NETWORK(network, vertex_features, 16, .name = "vertices", .label = "is_collision");
  WINNOW_PROPERTY(float, max_z_error, 1.5F * mm, "mm", "Maximum error in z of a track that counts towards the peaks", 0,
                  10 * mm);
  WINNOW_PROPERTY(
      float, max_gas_z_error, 0.F, "mm",
      "Maximum error in z of a track that counts towards the peaks in the gas cell; 0 finds no vertices there", 0,
      20 * mm);
  WINNOW_PROPERTY(float, beam_width, 30 * um, "mm", "Spread of the collisions in x and in y");
  WINNOW_PROPERTY(float, max_beam_chi2, 25.F, "", "Maximum χ² of a track's distance from the beam");
  WINNOW_PROPERTY(float, min_seed_tracks, 1.8F, "", "Minimum area under a peak that seeds a vertex, in tracks", 0.5F,
                  1000);
  WINNOW_PROPERTY(float, max_valley, 0.8F, "",
                  "A peak counts if the density falls to this fraction of its height before any higher peak", 0, 1);
  WINNOW_PROPERTY(float, stray_affinity, 0.05F, "",
                  "Weight of a track's having no vertex, where a perfect fit to a vertex of one track has 1", 1e-6F);
  WINNOW_PROPERTY(float, min_tracks, 2.F, "",
                  "Minimum sum of the weights of a vertex's tracks; at least 3 in the gas cell", 2, 1000);
  WINNOW_PROPERTY(float, tail_share, 0.F, "",
                  "Fraction of the nearby vertices' tracks that a vertex needs on top of min_tracks", 0, 1);
  WINNOW_PROPERTY(float, max_radius, 0.25F * mm, "mm", "Maximum distance of a vertex from the beam");
  WINNOW_PROPERTY(float, min_probability, 0.75F, "", "Minimum probability that a small vertex is a collision", 0, 1);
  WINNOW_PROPERTY(int, iterations, 5, "", "Number of iterations of the vertex fit", 1, 100);
};

}  // namespace winnow
