#pragma once

#include "device/event_model/tracks.h"

namespace winnow {

/// One row for each long track: how far it passes from its own primary vertex, the one with the smallest `chi2`.
struct ImpactParameters : Table {
  static constexpr TableInfo info{.links_into = "pvs", .is_remade = true};
  WINNOW_TABLE(ImpactParameters, long_track_capacity);
  WINNOW_COLUMN(int, primary_vertex, .alias = "pv");  // or `none`, and then the other two are −1
  WINNOW_COLUMN(float, distance, .unit = "mm", .alias = "ip");
  WINNOW_COLUMN(float, chi2, .alias = "chi2_ip");
};

}  // namespace winnow
