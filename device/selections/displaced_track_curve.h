// LHCb's one-track selection. The χ² that it asks for is infinite at `min_pt`, and falls to `min_chi2_ip` at 26 GeV.
#pragma once

#include "device/event_model/units.h"
#include "device/primitives/math.h"

namespace winnow {

/// A track passes the curve if this is above `min_pt`. It is infinite on the plateau, and −∞ for a χ² that is too
/// small.
WINNOW_DEVICE inline Floats curve_pt(Floats pt, Floats chi2_ip, float min_chi2_ip) {
  constexpr float plateau_pt = 26 * GeV;
  constexpr float slope = 1.248F;
  const Floats room = log(chi2_ip / min_chi2_ip) - slope * (1.F - pt / plateau_pt);
  const Floats below_plateau = select(room > 0.F, pt - GeV / sqrt(abs(room)), Floats{-infinity});
  return select(chi2_ip > min_chi2_ip, select(pt >= plateau_pt, Floats{infinity}, below_plateau), Floats{-infinity});
}

}  // namespace winnow
