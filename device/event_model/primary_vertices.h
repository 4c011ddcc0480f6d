#pragma once

#include "device/event_model/table.h"

namespace winnow {

struct PrimaryVertices : Table {
  WINNOW_TABLE(PrimaryVertices, Capacity{.fixed = 32, .per_velo_byte = 0.001F});
  WINNOW_COLUMN(float, x);
  WINNOW_COLUMN(float, y);
  WINNOW_COLUMN(float, z);
  WINNOW_COLUMN(float, var_x);
  WINNOW_COLUMN(float, cov_xy);
  WINNOW_COLUMN(float, var_y);
  WINNOW_COLUMN(float, cov_xz);
  WINNOW_COLUMN(float, cov_yz);
  WINNOW_COLUMN(float, var_z);
  WINNOW_COLUMN(int, track_count);
};

}  // namespace winnow
