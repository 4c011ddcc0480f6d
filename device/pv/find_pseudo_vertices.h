#pragma once

#include "device/event_model/tracks.h"
#include "device/kernel/algorithm.h"

namespace winnow {

/// Groups of Velo tracks that meet the beam close together. They need no fit, and reach far beyond the collisions.
struct PseudoVertices : Table {
  static constexpr TableInfo info{.product = "pseudo_pvs", .candidate = "pseudo_pv"};
  using ZAxis = Axis<-3072, 3072, 256>;

  WINNOW_TABLE(PseudoVertices, Capacity{.fixed = ZAxis::bins / 2});
  WINNOW_COLUMN(float, z, .unit = "mm");  // the middle of two neighbouring bins
  WINNOW_COLUMN(int, track_count);        // in those bins
};

struct PseudoVertexBins : Table {
  WINNOW_TABLE(PseudoVertexBins, Capacity{});
  WINNOW_ARRAY(int, tracks, PseudoVertices::ZAxis::bins + 3);  // with an empty bin before them, and two behind
  WINNOW_ARRAY(int, peak, PseudoVertices::ZAxis::bins);
};

struct FindPseudoVertices {
  WINNOW_ALGORITHM(FindPseudoVertices,
                   "Counts the Velo tracks that meet the beam within 48 mm in z, for beam-gas imaging");
  WINNOW_INPUT(VeloStates, states);
  WINNOW_OUTPUT(PseudoVertices, pseudo_vertices, own_rows);
  WINNOW_WORKSPACE(PseudoVertexBins, bins);
  WINNOW_PROPERTY(float, max_beam_distance, 3 * mm, "mm", "Maximum distance of a track from the beam");
  WINNOW_PROPERTY(int, min_tracks, 10, "", "Minimum number of tracks in a group", 1);
};

}  // namespace winnow
