#pragma once

#include "device/conditions/ecal_geometry.h"
#include "input/simulation/simulator.h"

namespace winnow {

/// The RMS of each cell's energy over so many crossings, averaged with the cells of its size around it and around its
/// mirror images.
EcalNoise tune_ecal_noise(const Simulator& simulator, const EcalGeometry& ecal, int events);

}  // namespace winnow
