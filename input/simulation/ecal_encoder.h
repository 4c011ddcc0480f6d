#pragma once

#include <span>
#include <vector>

#include "device/event_model/ecal_geometry.h"
#include "host/owned_bank.h"

namespace winnow {

/// Packed banks of version 2, without their trigger parts, from the ADC value of every cell.
void encode_ecal(std::span<const int> adc, const EcalGeometry& geometry, std::vector<OwnedBank>& banks);

}  // namespace winnow
