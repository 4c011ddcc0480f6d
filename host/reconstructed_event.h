// What the trigger made of one event, as plain values for the checker and the dumps.
#pragma once

#include <cstdint>
#include <vector>

namespace winnow {

enum class TrackType { velo, upstream, long_track };

/// The state is the one nearest the beam.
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
  std::vector<SelectedCandidate> selected;
};

}  // namespace winnow
