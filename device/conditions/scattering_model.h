// The material that a track crosses, as the Kalman fit and the muon identification see it. `winnow tune` derives it.
#pragma once

#include <array>

#include "device/event_model/hits.h"

namespace winnow {

/// Angles and distances are standard deviations in one projection, at 1 GeV and a right angle.
struct ScatteringModel {
  /// All the walls between two trackers as one thick scatterer: their total angle, their mean z, and their spread in z.
  struct Scatterer {
    float angle;
    float z;
    float length;
  };

  float velo_foil;
  float velo_module;
  Scatterer before_ut;
  float ut_layer;
  Scatterer before_scifi;
  float scifi_layer;
  /// How far a muon strays, by each station, from its line at the SciFi.
  std::array<float, muon_stations> muon_distance;
};

}  // namespace winnow
