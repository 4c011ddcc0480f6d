#pragma once

#include <span>
#include <vector>

#include "device/event_model/ecal_geometry.h"
#include "input/simulation/owned_bank.h"

namespace winnow {

inline constexpr int least_ecal_adc = -256;
inline constexpr int largest_ecal_adc = 3839;

/// Packed banks of version 2, without their trigger parts, from the ADC value of every cell.
void encode_ecal(std::span<const int> adc, const EcalGeometry& geometry, std::vector<OwnedBank>& banks);

}  // namespace winnow
