#pragma once

#include <string>

#include "input/field/dipole_model.h"
#include "input/field/propagation.h"

namespace winnow {

/// The polarities. By is negative for magnet down.
inline constexpr float magnet_down = -1;
inline constexpr float magnet_up = 1;

inline const char* polarity_name(float polarity) { return polarity == magnet_down ? "down" : "up"; }

Field dipole_field(const DipoleModel& model, float polarity);

/// The field of the dipole model that is compiled in.
Field built_in_field(float polarity);

/// The field of a grid or a magfield.bin or, if the name ends in .json, of a model. It is reversed if it has the other
/// polarity.
Field read_field(const std::string& path, float polarity);

}  // namespace winnow
