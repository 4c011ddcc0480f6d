#pragma once

#include <span>

#include "device/event_model/magnet_model.h"
#include "input/toy_tracks.h"

namespace winnow {

/// Fits the polynomials to the ideal paths, and then the widths and correlations to the measured ones.
MagnetModel tune_magnet(std::span<const ToyTrack> tracks);

}  // namespace winnow
