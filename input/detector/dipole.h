#pragma once

#include <string>

#include "input/propagation.h"

namespace winnow {

/// The model of the dipole. `polarity` is −1 for magnet down, where By is negative, or +1.
Field built_in_field(float polarity);

/// The field in a file, reversed if it has the other polarity.
Field read_field(const std::string& path, float polarity);

}  // namespace winnow
