#pragma once

#include <span>

#include "device/conditions/magnet_model.h"
#include "input/tuning/toy_tracks.h"

namespace winnow {

/// Fits the polynomials to the ideal paths, and then the widths and correlations to the measured ones.
MagnetModel tune_magnet(std::span<const ToyTrack> tracks);

}  // namespace winnow
