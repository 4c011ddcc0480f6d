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
  WINNOW_COLUMN(float, height);            // of its bump in the density, like the next
  WINNOW_COLUMN(float, curvature);
  WINNOW_COLUMN(float, competition);  // the sum of the track's affinities to all vertices
  WINNOW_COLUMN(int, velo_track);     // this and the next three are in the order before sorting
  WINNOW_COLUMN(int, bin);
  WINNOW_COLUMN(int, place);
  WINNOW_COLUMN(int, spare);
  WINNOW_ARRAY(int, bin_begin, SortAxis::bins + 1);
  WINNOW_ARRAY(int, density, DensityAxis::bins);
  WINNOW_ARRAY(int, summit, DensityAxis::bins);
};

struct VertexSeeds : Table {
  /// A vertex's sums are split into this many parts, which fixes their order whatever the width of the lanes.
  static constexpr int parts = 16;
  static constexpr int sums = 8;
  using Parts = std::array<float, parts>;

  WINNOW_TABLE(VertexSeeds, Capacity{.fixed = 32, .per_velo_byte = 0.005F});
  WINNOW_COLUMN(int, summit);
  WINNOW_COLUMN(float, seed_z);
  WINNOW_COLUMN(float, x);
  WINNOW_COLUMN(float, y);
  WINNOW_COLUMN(float, z);
  WINNOW_COLUMN(float, weight);  // the sum of its tracks' shares
  WINNOW_COLUMN(int, kept);
  WINNOW_COLUMN(Symmetric3<float>, covariance);
  WINNOW_COLUMNS(Parts, partial_sum, sums);
};

struct FindPrimaryVertices {
  WINNOW_ALGORITHM(FindPrimaryVertices, "Finds peaks in the z of tracks at the beam, and fits a vertex to each");
  WINNOW_INPUT(VeloStates, states);
  WINNOW_OUTPUT(PrimaryVertices, primary_vertices);
  WINNOW_WORKSPACE(BeamTracks, tracks);
  WINNOW_WORKSPACE(VertexSeeds, seeds);
  WINNOW_PROPERTY(float, max_z_error, 1.5F * mm, "mm", "Tracks with a vaguer z do not shape the peaks", 0, 10 * mm);
  WINNOW_PROPERTY(float, max_gas_z_error, 0.F, "mm", "The same in the gas cell; with 0 it has no vertices", 0, 20 * mm);
  WINNOW_PROPERTY(float, beam_width, 30 * um, "mm", "Spread of the collisions in x and in y");
  WINNOW_PROPERTY(float, max_beam_chi2, 25.F, "", "Of a track's distance from the beam");
  WINNOW_PROPERTY(float, min_seed_tracks, 1.8F, "", "Area under a peak", 0.5F, 1000);
  WINNOW_PROPERTY(float, max_valley, 0.8F, "", "A peak counts if the density falls to this share of it", 0, 1);
  WINNOW_PROPERTY(float, stray_affinity, 0.05F, "", "Odds that a track has no vertex, against one of one track", 1e-6F);
  WINNOW_PROPERTY(float, min_tracks, 3.F, "", "Sum of a vertex's shares in its tracks", 2, 1000);
  WINNOW_PROPERTY(float, tail_share, 0.038F, "", "A vertex also needs this share of its neighbours' tracks", 0, 1);
  WINNOW_PROPERTY(float, max_radius, 0.25F * mm, "mm", "Distance of a vertex from the beam");
  WINNOW_PROPERTY(int, iterations, 5, "", "Steps of the fit", 1, 100);
};

}  // namespace winnow
