#pragma once

#include "device/conditions/ecal_geometry.h"
#include "device/event_model/banks/raw_banks.h"
#include "device/event_model/ecal_digits.h"
#include "device/kernel/algorithm.h"

namespace winnow {

struct DecodeEcal {
  WINNOW_ALGORITHM(DecodeEcal, "Unpacks the ADC value of each cell of the ECAL");
  WINNOW_INPUT(EcalBanks, banks);
  WINNOW_OUTPUT(EcalDigits, ecal_digits, own_rows);
  WINNOW_CONDITION(EcalGeometry, ecal_geometry);
};

}  // namespace winnow
