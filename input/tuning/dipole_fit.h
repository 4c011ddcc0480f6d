#pragma once

#include "input/field/dipole_model.h"
#include "input/field/propagation.h"

namespace winnow {

/// The model that best fits `field` inside the magnet's opening. `field` must be that of magnet down.
DipoleModel fit_dipole(const Field& field);

}  // namespace winnow
