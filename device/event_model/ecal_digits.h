#pragma once

#include "device/event_model/ecal_geometry.h"

namespace winnow {

struct EcalDigits : Table {
  /// In a cell that no bank filled. It is below every ADC value.
  static constexpr int absent = -1000;

  WINNOW_TABLE(EcalDigits, Capacity{});
  WINNOW_ARRAY(int, adc, EcalGeometry::cells);
};

}  // namespace winnow
