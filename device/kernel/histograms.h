// How a kernel fills the histograms of its outputs: it clears them, and then any member may add to them.
#pragma once

#include "device/backend/team.h"
#include "device/event_model/table.h"

namespace winnow {

/// A collective.
template <class... Histograms>
WINNOW_DEVICE void clear_histograms(const Team& team, Histograms&... histograms) {
  team.for_each(Binning::places, [&](int place) { ((histograms.counts[place] = 0), ...); });
}

WINNOW_DEVICE inline void fill(EventHistogram& histogram, float value) {
  atomic_add(histogram.counts[histogram.binning.place_of(value)], 1);
}

WINNOW_DEVICE inline void fill(EventHistogram& histogram, Mask wanted, Floats values) {
  for_lanes_in(wanted, [&](float value) { fill(histogram, value); }, values);
}

}  // namespace winnow
