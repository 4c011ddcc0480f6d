#pragma once

#include "device/event_model/monitors.h"
#include "device/event_model/primary_vertices.h"
#include "device/kernel/algorithm.h"

namespace winnow {

struct MonitorVertices {
  WINNOW_ALGORITHM(MonitorVertices, "Fills histograms of the primary vertices' positions");
  WINNOW_INPUT(PrimaryVertices, vertices);
  WINNOW_OUTPUT(VertexHistograms, vertex_histograms);
};

}  // namespace winnow
