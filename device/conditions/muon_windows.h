#pragma once

#include <array>

#include "device/event_model/hits.h"

namespace winnow {

/// IsMuon's fields of interest, by the hit's station and region.
struct MuonWindows {
  /// A window's half-width is safety_factor · (floor + amplitude·exp(−decay_per_gev·p)) times the hit's half-size.
  struct Width {
    float floor;
    float amplitude;
    float decay_per_gev;
  };
  using Widths = std::array<std::array<Width, muon_regions>, muon_stations>;

  float safety_factor;
  Widths x;
  Widths y;
};

}  // namespace winnow
