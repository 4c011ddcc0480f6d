#pragma once

#include <span>
#include <vector>

#include "device/conditions/ecal_geometry.h"
#include "host/banks/owned_bank.h"

namespace winnow {

/// From the ADC value of every cell: packed banks of version 2, or those of version 5 if the geometry has sources.
void encode_ecal(std::span<const int> adc, const EcalGeometry& geometry, std::vector<OwnedBank>& banks);

}  // namespace winnow
