// The work of `winnow tune`.
#pragma once

#include "input/tuning/magnet_tuning.h"
#include "integration/trigger/detector_choice.h"

namespace winnow {

struct TunedModels {
  MagnetModel magnet;
  /// The ECAL's noise is fitted only for a detector that has one, and with an `event_count` above 0.
  bool has_ecal_noise;
};

/// Fits the models of the magnet, the material and the ECAL's noise, and writes them into `folder` as parameter files.
TunedModels tune_models(const DetectorChoice& detector, const std::string& folder, std::int64_t track_count,
                        std::int64_t event_count, std::int64_t seed, const Notices::Line& note);

}  // namespace winnow
