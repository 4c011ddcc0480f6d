#pragma once

#include <array>

#include "device/event_model/hits.h"

namespace winnow {

/// IsMuon's fields of interest, by the hit's station and region.
struct MuonWindows {
  /// A window's half-width is safety_factor · (floor + amplitude·exp(−decay_per_gev·p)) times the hit's half-size.
  struct FieldOfInterest {
    float floor;
    float amplitude;
    float decay_per_gev;
  };
  using FieldsOfInterest = std::array<std::array<FieldOfInterest, muon_regions>, muon_stations>;

  float safety_factor;
  FieldsOfInterest x;
  FieldsOfInterest y;
};

}  // namespace winnow
