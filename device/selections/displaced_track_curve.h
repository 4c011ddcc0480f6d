#pragma once

#include "device/event_model/units.h"
#include "device/primitives/math.h"

namespace winnow {

/// LHCb's one-track selection. The χ² that it asks for is infinite at `min_pt`, and falls to `min_chi2_ip` at 26 GeV.
WINNOW_DEVICE inline Mask above_displaced_track_curve(Floats pt, Floats chi2_ip, float min_pt, float min_chi2_ip) {
  constexpr float plateau_pt = 26 * GeV;
  constexpr float slope = 1.248F;
  const Floats excess = square(GeV / (pt - min_pt)) + slope * (1.F - pt / plateau_pt);
  const Mask on_plateau = pt >= plateau_pt;
  return chi2_ip > min_chi2_ip && (on_plateau || (pt > min_pt && log(chi2_ip / min_chi2_ip) > excess));
}

}  // namespace winnow
