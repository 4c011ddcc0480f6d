#pragma once

#include "device/conditions/networks.h"
#include "device/event_model/calo.h"
#include "device/event_model/ecal_digits.h"
#include "device/kernel/algorithm.h"

namespace winnow {

struct IdentifyElectrons {
  WINNOW_ALGORITHM(IdentifyElectrons, "Picks electrons by E/p and then by a network, and adds their bremsstrahlung");
  WINNOW_INPUT(LongTracks, tracks);
  WINNOW_INPUT(FittedTracks, fitted);
  WINNOW_INPUT(CaloMatches, matches);
  WINNOW_INPUT(EcalDigits, digits);
  WINNOW_INPUT(CaloClusters, clusters);
  WINNOW_INPUT(Bremsstrahlung, bremsstrahlung);
  WINNOW_OUTPUT(ElectronIds, electron_ids);
  WINNOW_OUTPUT(ElectronFeatures, electron_features);

  WINNOW_PROPERTY(float, min_energy_over_p, 0.4F, "",
                  "Minimum E/p, with the energy of the 2×2 cells nearest to the track");
  WINNOW_PROPERTY(float, min_probability, 0.5F, "",
                  "Minimum electron probability, for a prior of one half among the tracks that pass the E/p cut", 0, 1);
  WINNOW_PROPERTY(float, min_bremsstrahlung_et, 75 * MeV, "MeV",
                  "Minimum transverse energy of recovered bremsstrahlung; less is taken for pile-up");
};

}  // namespace winnow
