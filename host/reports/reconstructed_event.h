// What the trigger made of one event, as plain values for the checker and the dumps.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace winnow {

enum class TrackType { velo, upstream, seed, long_track, downstream };

/// A track and its state nearest the beam. For a downstream track that is in the UT, and for a seed in the SciFi.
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
  // The errors of a fitted track; 0 for others. A covariance is {var(position), cov(position, slope), var(slope)}.
  float qop_variance;
  std::array<float, 3> x_covariance;
  std::array<float, 3> y_covariance;
  // Electron identification. Only long tracks have it, and only if the sequence identifies electrons.
  bool is_in_ecal;
  bool is_electron;
  float energy_over_p;
  float recovery;  // the momentum with the bremsstrahlung, over that without
};

struct ReconstructedCluster {
  struct Cell {
    int index;
    float energy;  // MeV; the part of the cell's energy that this cluster has
  };

  float energy;
  float x;
  float y;
  std::array<float, 3> covariance;  // var(x), cov(x, y) and var(y) of its cells, in mm²
  int seed_cell;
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

/// What a candidate is made of, as indices into the event's tracks and photons.
struct Constituents {
  std::vector<int> tracks;
  std::vector<int> photons;

  bool empty() const { return tracks.empty() && photons.empty(); }
};

/// A candidate that fired a line. One of a line that looks at the event as a whole is made of nothing.
struct SelectedCandidate : Constituents {
  int line;
};

struct ReconstructedEvent {
  std::vector<ReconstructedTrack> tracks;
  std::vector<ReconstructedVertex> primary_vertices;
  std::vector<ReconstructedCluster> clusters;
  std::vector<ReconstructedPhoton> photons;
  std::vector<SelectedCandidate> selected;
};

}  // namespace winnow
