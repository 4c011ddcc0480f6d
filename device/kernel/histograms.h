// How a kernel fills the histograms of its outputs, which start empty. Any member may add to them.
#pragma once

#include "device/backend/team.h"
#include "device/event_model/table.h"

namespace winnow {

WINNOW_DEVICE inline void fill(EventHistogram& histogram, float value) {
  atomic_add(histogram.counts[histogram.binning.place_of(value)], 1);
}

WINNOW_DEVICE inline void fill(EventHistogram& histogram, Mask wanted, Floats values) {
  for_lanes_in(
      wanted, [&](float value) { fill(histogram, value); }, values);
}

/// `amount` must not be negative, since a counter of the monitoring never falls.
WINNOW_DEVICE inline void increase(EventCounters& counters, int number, int amount = 1) {
  atomic_add(counters.counts[1 + number], amount);
}

}  // namespace winnow
