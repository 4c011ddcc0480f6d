#pragma once

#include "device/event_model/tracks.h"

namespace winnow {

/// One row for each long track: how far it passes from its own primary vertex, the one with the smallest `chi2`.
struct ImpactParameters : Table {
  WINNOW_TABLE(ImpactParameters, long_track_capacity);
  WINNOW_COLUMN(int, primary_vertex);  // or `none`, and then the other two are −1
  WINNOW_COLUMN(float, distance);
  WINNOW_COLUMN(float, chi2);
};

}  // namespace winnow
