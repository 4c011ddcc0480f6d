// The work of `winnow geometry`.
#pragma once

#include "input/simulation/imperfections/imperfection_settings.h"
#include "integration/trigger/detector_choice.h"

namespace winnow {

struct WrittenGeometry {
  std::size_t file_count;
  float polarity;
};

/// Writes a detector as a folder for -g, with a subfolder for each later period. An imperfect one is written as it
/// really stands, with imperfections.json. Throws UsageError rather than overwrite another geometry.
WrittenGeometry write_geometry_folder(const DetectorChoice& detector, const ImperfectionSettings& settings,
                                      const std::string& folder, const Notices::Line& note);

}  // namespace winnow
