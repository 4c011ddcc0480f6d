#pragma once

#include <array>

#include "device/event_model/hits.h"

namespace winnow {

struct UtGeometry {
  /// Means over a layer.
  struct Layer {
    float z;
    float dxdy;
  };

  std::array<Layer, ut_layers> layer;
};

}  // namespace winnow
