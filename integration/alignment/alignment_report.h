#pragma once

#include "integration/alignment/beam_line.h"
#include "integration/alignment/module_residuals.h"
#include "integration/alignment/movement_fit.h"

namespace winnow {

struct AlignmentReport {
  static constexpr int format_version = 1;

  /// The arrays are for the Velo, the UT and the SciFi, in mm.
  struct Pass {
    std::int64_t events;
    std::int64_t long_tracks;
    std::array<double, 3> slack;
    std::array<double, 3> step;
  };

  std::string json() const;
  std::string page() const;

  std::int64_t events = 0;
  std::int64_t flagged_events = 0;
  bool is_input_damaged = false;
  std::vector<Pass> passes;
  /// Whether the last pass hardly moved anything.
  bool has_settled = false;

  /// Those that were good enough to use.
  std::int64_t long_tracks_before = 0;
  std::int64_t long_tracks = 0;
  std::vector<ModuleResiduals> residuals_before;
  std::vector<ModuleResiduals> residuals_after;
  std::vector<FittedMovement> movements;
  Beamline beam_before{};
  /// Nothing if there were too few vertices, and the beam line has stayed.
  std::optional<FittedBeam> beam;
  std::vector<OddChannels> dead;
  std::vector<OddChannels> hot;
  std::string page_path;
};

}  // namespace winnow
