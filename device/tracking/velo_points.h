#pragma once

#include "device/backend/lanes.h"
#include "device/event_model/hits.h"

namespace winnow {

/// One Velo hit in each lane.
struct VeloPoints {
  Floats x;
  Floats y;
  Floats z;
  Floats pseudo_phi;
};

WINNOW_DEVICE inline VeloPoints points_of(const VeloHits& hits, Ints hit) {
  const auto [x, y, z, pseudo_phi] = gather_records(hits.point, hit);
  return {x, y, z, pseudo_phi};
}

}  // namespace winnow
