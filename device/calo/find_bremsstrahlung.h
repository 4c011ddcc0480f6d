#pragma once

#include "device/conditions/ecal_geometry.h"
#include "device/event_model/calo.h"
#include "device/event_model/ecal_digits.h"
#include "device/kernel/algorithm.h"

namespace winnow {

struct FindBremsstrahlung {
  WINNOW_ALGORITHM(FindBremsstrahlung, "Sums the ECAL's energy straight ahead of each Velo track");
  WINNOW_INPUT(VeloTracks, tracks);
  WINNOW_INPUT(EndVeloStates, exits, links(velo_track, tracks));
  WINNOW_INPUT(EcalDigits, digits);
  WINNOW_OUTPUT(Bremsstrahlung, bremsstrahlung, follows(tracks));
  WINNOW_CONDITION(EcalGeometry, ecal_geometry);
};

}  // namespace winnow
