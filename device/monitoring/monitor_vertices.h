#pragma once

#include "device/event_model/primary_vertices.h"
#include "device/kernel/algorithm.h"

namespace winnow {

struct VertexHistograms : Table {
  WINNOW_TABLE(VertexHistograms, Capacity{});
  WINNOW_HISTOGRAM(vertex_x_mm, -4, 4, "x of a primary vertex");
  WINNOW_HISTOGRAM(vertex_y_mm, -4, 4, "y of a primary vertex");
  WINNOW_HISTOGRAM(vertex_z_mm, -600, 400, "z of a primary vertex");
};

struct MonitorVertices {
  WINNOW_ALGORITHM(MonitorVertices, "Fills histograms of the primary vertices' positions");
  WINNOW_INPUT(PrimaryVertices, vertices);
  WINNOW_OUTPUT(VertexHistograms, vertex_histograms, own_rows);
};

}  // namespace winnow
