// Lengths are in mm, energies in MeV, times in ps and angles in radians. Write `2 * GeV` or `15 * um`.
#pragma once

namespace winnow {

// NOLINTBEGIN(readability-identifier-naming): units keep their usual spelling
inline constexpr float mm = 1.F;
inline constexpr float um = 1e-3F;
inline constexpr float MeV = 1.F;
inline constexpr float GeV = 1e3F;
inline constexpr float mrad = 1e-3F;
inline constexpr float ps = 1.F;
// NOLINTEND(readability-identifier-naming)

inline constexpr float light_speed = 0.299792458F * mm / ps;

}  // namespace winnow
