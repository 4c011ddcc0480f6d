// A cell's significance is its energy over its noise. Of two equal cells, that with the larger index is the higher.
#pragma once

#include "device/backend/lanes.h"
#include "device/conditions/ecal_geometry.h"
#include "device/event_model/ecal_digits.h"

namespace winnow {

WINNOW_DEVICE inline float significance_of(const EcalGeometry& ecal, const EcalNoise& noise, const EcalDigits& digits,
                                           int cell) {
  return digits.energy(ecal, cell) / noise.rms[cell];
}

WINNOW_DEVICE inline Floats significance_of(const EcalGeometry& ecal, const EcalNoise& noise, const EcalDigits& digits,
                                            Lanes cells) {
  static_assert(EcalGeometry::cells % lane_count == 0, "the conditions have no padding");
  return ecal.energy(cells.load(digits.adc), cells.load(ecal.gain)) / cells.load(noise.rms);
}

/// Whether a cell ranks above another. `T` and `Index` are single values or lanes.
template <class T, class Index>
WINNOW_DEVICE auto is_higher(T significance, Index cell, T other_significance, Index other_cell) {
  return significance > other_significance || (significance == other_significance && cell > other_cell);
}

}  // namespace winnow
