#pragma once

#include "device/event_model/gas_cell.h"
#include "device/event_model/primary_vertices.h"
#include "device/event_model/tracks.h"
#include "device/kernel/algorithm.h"
#include "device/vertex/displaced_velo_tracks.h"

namespace winnow {

/// One row: counts over the whole event.
struct Activity : Table {
  static constexpr TableInfo info{.product = "activity", .is_of_event = true};
  WINNOW_TABLE(Activity, Capacity{.fixed = 1});
  WINNOW_COLUMN(int, velo_tracks);
  WINNOW_COLUMN(int, displaced_velo_tracks);
  WINNOW_COLUMN(int, material_vertex_seeds);  // pairs of displaced tracks that nearly meet
  WINNOW_COLUMN(int, gas_cell_vertices);
};

struct CountActivity {
  WINNOW_ALGORITHM(CountActivity, "Counts Velo tracks and vertices, for the lines that look at a whole event");
  WINNOW_INPUT(VeloStates, states);
  WINNOW_INPUT(PrimaryVertices, vertices);
  WINNOW_OUTPUT(Activity, activity, own_rows);
  WINNOW_WORKSPACE(DisplacedVeloTracks, displaced);
  WINNOW_PROPERTY(float, min_beam_distance, 18 * mm, "mm", "Minimum distance from the beam of a displaced Velo track");
  WINNOW_PROPERTY(float, max_doca, 0.5F * mm, "mm",
                  "Maximum distance between two displaced tracks that seed a vertex in the material");
  WINNOW_PROPERTY(float, gas_cell_begin, gas_cell_begin_z, "mm", "z at which the gas cell begins", -1000, 1000);
  WINNOW_PROPERTY(float, gas_cell_end, gas_cell_end_z, "mm", "z at which the gas cell ends", -1000, 1000);
};

}  // namespace winnow
