#pragma once

#include <array>

#include "device/event_model/hits.h"

namespace winnow {

struct ScifiGeometry {
  /// Means over a layer. `z` is at y = 0.
  struct Layer {
    float z;
    float dxdy;
    float dzdy;
  };

  std::array<Layer, scifi_layers> layer;
};

}  // namespace winnow
