#pragma once

#include "input/field/dipole_model.h"
#include "input/field/propagation.h"

namespace winnow {

/// The model that comes nearest to `field`, which is that of magnet down, inside the opening.
DipoleModel fit_dipole(const Field& field);

}  // namespace winnow
