// The ends of the SMOG2 gas cell. The lines learn them from the catalogue, as the defaults of CountActivity.
#pragma once

#include "device/event_model/units.h"

namespace winnow {

inline constexpr float gas_cell_begin_z = -541 * mm;
inline constexpr float gas_cell_end_z = -341 * mm;
/// The z that parts the collisions with the gas from those of the two beams.
inline constexpr float gas_boundary_z = -320 * mm;

}  // namespace winnow
