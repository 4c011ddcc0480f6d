#pragma once

#include "device/event_model/table.h"

namespace winnow {

struct PrimaryVertices : Table {
  static constexpr TableInfo info{.product = "pvs",
                                  .histogram = "primary_vertices",
                                  .histogram_help = "Primary vertices in an event",
                                  .histogram_high = 40};
  WINNOW_TABLE(PrimaryVertices, Capacity{.fixed = 32, .per_velo_byte = 0.001F});
  WINNOW_COLUMN(float, x, .unit = "mm", .error = 0.001);
  WINNOW_COLUMN(float, y, .unit = "mm", .error = 0.001);
  WINNOW_COLUMN(float, z, .unit = "mm", .error = 0.006);
  WINNOW_COLUMN(float, var_x, .unit = "mm²", .percent_error = 1);
  WINNOW_COLUMN(float, cov_xy, .unit = "mm²", .percent_error = 1);
  WINNOW_COLUMN(float, var_y, .unit = "mm²", .percent_error = 1);
  WINNOW_COLUMN(float, cov_xz, .unit = "mm²", .percent_error = 1);
  WINNOW_COLUMN(float, cov_yz, .unit = "mm²", .percent_error = 1);
  WINNOW_COLUMN(float, var_z, .unit = "mm²", .percent_error = 1);
  WINNOW_COLUMN(int, track_count);
};

}  // namespace winnow
