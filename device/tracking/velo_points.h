#pragma once

#include "device/backend/lanes.h"
#include "device/event_model/hits.h"

namespace winnow {

/// One Velo hit in each lane.
struct VeloPoints {
  Floats x;
  Floats y;
  Floats z;
  Floats turn;
};

WINNOW_DEVICE inline VeloPoints points_of(const VeloHits& hits, Ints hit) {
  const auto [x, y, z, turn] = gather_records(hits.point, hit);
  return {x, y, z, turn};
}

}  // namespace winnow
