#pragma once

#include "device/conditions/ecal_geometry.h"

namespace winnow {

struct EcalDigits : Table {
  static constexpr TableInfo info{.product = "ecal_digits"};
  /// The ADC value of a cell that no bank filled. It is below every real one.
  static constexpr int absent = -1000;

  WINNOW_TABLE(EcalDigits, Capacity{});
  WINNOW_ARRAY(int, adc, EcalGeometry::cells);

  /// A cell's energy in MeV. It is 0 where it would be negative, as in an absent cell.
  WINNOW_HOST_DEVICE float energy(const EcalGeometry& ecal, int cell) const {
    return ecal.energy(adc[cell], ecal.gain[cell]);
  }
};

}  // namespace winnow
