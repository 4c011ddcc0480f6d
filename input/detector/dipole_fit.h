#pragma once

#include "input/detector/dipole_model.h"
#include "input/propagation.h"

namespace winnow {

/// The model that best fits `field` inside the magnet's opening. `field` must be that of magnet down.
DipoleModel fit_dipole(const Field& field);

}  // namespace winnow
