#pragma once

#include <string>

#include "input/detector/dipole_model.h"
#include "input/propagation.h"

namespace winnow {

/// `polarity` is −1 for magnet down, where By is negative, or +1.
Field dipole_field(const DipoleModel& model, float polarity);

/// That of the model which is compiled in.
Field built_in_field(float polarity);

/// The field of a grid or, if the name ends in .json, of a model. It is reversed if it has the other polarity.
Field read_field(const std::string& path, float polarity);

}  // namespace winnow
