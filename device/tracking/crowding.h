// A search pairs each track or hit with all hits in a window that is as wide as 1/p. So its time would grow with the
// square of the occupancy or faster, and most of that would go to soft tracks, which in a crowded event are mostly
// ghosts.
#pragma once

#include "device/event_model/units.h"
#include "device/primitives/math.h"

namespace winnow {

/// It is 1 up to a count of `crowded` hits or tracks, and then grows with the count.
WINNOW_DEVICE inline float crowding_of(int count, int crowded) { return max(to_float(count) / to_float(crowded), 1.F); }

/// The momentum that a search covers. Beyond `crowded_hits` it rises with the hits, but stays below that of the
/// daughters that the lines look for.
WINNOW_DEVICE inline float min_p_among(int hits, int crowded_hits, float min_p) {
  constexpr float highest_threshold = 4.5F * GeV;
  return max(min(min_p * crowding_of(hits, crowded_hits), highest_threshold), min_p);
}

}  // namespace winnow
