#pragma once

#include "device/conditions/conditions.h"

namespace winnow {

/// Derives the scattering model from the walls that the simulation puts around this geometry's trackers.
ScatteringModel tune_scattering(const Conditions& conditions);

}  // namespace winnow
