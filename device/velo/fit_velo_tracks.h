#pragma once

#include "device/event_model/tracks.h"
#include "device/kernel/algorithm.h"
#include "device/velo/velo_errors.h"

namespace winnow {

struct FitVeloTracks {
  WINNOW_ALGORITHM(FitVeloTracks, "Fits the states of Velo tracks at the beam and at the end of the Velo");
  WINNOW_INPUT(VeloHits, hits);
  WINNOW_INPUT(VeloTracks, tracks, links(hit, hits));
  WINNOW_OUTPUT(VeloStates, velo_states, follows(tracks));
  WINNOW_OUTPUT(EndVeloStates, velo_exits, links(velo_track, tracks));
  WINNOW_PROPERTY(float, typical_pt, 400 * MeV, "MeV",
                  "Transverse momentum assumed for the scattering, as the Velo measures none", 10 * MeV, 100 * GeV);
  WINNOW_PROPERTY(float, hit_error, velo_errors::hit, "mm", "Error of a hit in x and in y", 1 * um, 1 * mm);
  WINNOW_PROPERTY(float, plane_scattering, velo_errors::plane_scattering, "rad",
                  "Scattering angle in each plane, at 1 GeV", 0, 1);
  WINNOW_PROPERTY(float, foil_scattering, velo_errors::foil_scattering, "rad",
                  "Scattering angle in the RF foil before the first hit, at 1 GeV", 0, 1);
  WINNOW_PROPERTY(float, kink_chi2, 16.F, "", "χ² of a hit above which the state at the exit allows for a hard scatter",
                  1);
};

}  // namespace winnow
