// What the trigger made of one event, as plain values for the checker and the dumps.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace winnow {

enum class TrackType { velo, upstream, seed, long_track, downstream };

/// The state is the one nearest the beam: of a downstream track in the UT, and of a seed in the SciFi.
struct ReconstructedTrack {
  TrackType type;
  float qop;  // 1/MeV; 0 for a Velo track
  float x;
  float y;
  float z;
  float tx;
  float ty;
  bool is_muon;
  std::vector<std::uint32_t> lhcb_ids;
  // Of a fitted track, and else 0. A covariance is of the position, of both, and of the slope.
  float qop_variance;
  std::array<float, 3> x_covariance;
  std::array<float, 3> y_covariance;
  // Of a long track, where the sequence identifies electrons.
  bool is_in_ecal;
  bool is_electron;
  float energy_over_p;
  float recovery;  // the momentum with the bremsstrahlung, over that without
};

struct ReconstructedCluster {
  struct Cell {
    int index;
    float energy;  // its share
  };

  float energy;
  float x;
  float y;
  std::array<float, 3> covariance;  // of its cells: in x, in both, and in y
  int seed;
  std::vector<Cell> cells;
};

struct ReconstructedPhoton {
  int cluster;
  std::array<float, 3> momentum;
};

struct ReconstructedVertex {
  float x;
  float y;
  float z;
  float sigma_x;
  float sigma_y;
  float sigma_z;
  int track_count;
};

/// A candidate that fired a line.
struct SelectedCandidate {
  int line;
  /// Places in the event's tracks. A line that looks at the event as a whole selects none.
  std::vector<int> tracks;
};

struct ReconstructedEvent {
  std::vector<ReconstructedTrack> tracks;
  std::vector<ReconstructedVertex> primary_vertices;
  std::vector<ReconstructedCluster> clusters;
  std::vector<ReconstructedPhoton> photons;
  std::vector<SelectedCandidate> selected;
};

}  // namespace winnow
