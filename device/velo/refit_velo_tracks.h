#pragma once

#include "device/conditions/magnet_model.h"
#include "device/event_model/tracks.h"
#include "device/kernel/algorithm.h"
#include "device/velo/velo_errors.h"

namespace winnow {

struct RefitVeloTracks {
  WINNOW_ALGORITHM(RefitVeloTracks, "Fits the Velo part of each long track again, with the measured momentum");
  WINNOW_INPUT(VeloHits, hits);
  WINNOW_INPUT(VeloTracks, velo_tracks, links(hit, hits));
  WINNOW_INPUT(LongTracks, long_tracks, links(velo_track, velo_tracks));
  WINNOW_OUTPUT(FittedTracks, fitted_tracks, follows(long_tracks));
  WINNOW_CONDITION(MagnetModel, magnet_model);
  WINNOW_PROPERTY(float, hit_error, velo_errors::hit, "mm", "Error of a hit in x and in y", 1 * um, 1 * mm);
  WINNOW_PROPERTY(float, plane_scattering, velo_errors::plane_scattering, "rad",
                  "Scattering angle in each plane, at 1 GeV", 0, 1);
  WINNOW_PROPERTY(float, foil_scattering, velo_errors::foil_scattering, "rad",
                  "Scattering angle in the RF foil before the first hit, at 1 GeV", 0, 1);
};

}  // namespace winnow
