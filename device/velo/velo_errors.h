// The defaults of both Velo fits. They are the widths seen in LHCb's simulation; angles are at 1 GeV.
#pragma once

#include "device/event_model/units.h"

namespace winnow::velo_errors {

inline constexpr float hit = 14 * um;
inline constexpr float plane_scattering = 1.3F * mrad;
/// The scattering in the foil before the first hit, which brings the impact parameter's error to about 13 µm / pT.
inline constexpr float foil_scattering = 1.5F * mrad;

}  // namespace winnow::velo_errors
