#pragma once

#include "device/event_model/tracks.h"
#include "device/kernel/algorithm.h"

namespace winnow {

struct CurvatureHistograms : Table {
  WINNOW_TABLE(CurvatureHistograms, Capacity{});
  WINNOW_HISTOGRAM(track_qop_per_gev, -0.2F, 0.2F, "Charge over momentum of a long track");
};

struct MonitorCurvature {
  WINNOW_ALGORITHM(MonitorCurvature, "Fills the histogram of q/p, from which a run tells whether the field is on");
  WINNOW_INPUT(LongTracks, tracks);
  WINNOW_OUTPUT(CurvatureHistograms, curvature_histograms, own_rows);
};

}  // namespace winnow
