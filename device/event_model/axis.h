// Equal bins along a coordinate. Hits are sorted by bin, so finding a window of hits takes two look-ups and no search.
#pragma once

#include "device/backend/portability.h"

namespace winnow {

template <int Low, int High, int Bins>
struct Axis {
  static constexpr float low = Low;
  static constexpr float high = High;
  static constexpr int bins = Bins;
  static constexpr float width = (high - low) / Bins;
};

}  // namespace winnow
