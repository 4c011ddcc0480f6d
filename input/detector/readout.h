#pragma once

#include <string>

#include "host/system/usage_error.h"

namespace winnow {

/// The cabling and the bank versions: those of LHCb's simulation up to 2023, or those of the real detector.
enum class Readout { simulation, run3 };

/// The readout for a value of --readout. An empty name means the simulation's.
inline Readout readout_named(const std::string& name) {
  if (name.empty() || name == "simulation") return Readout::simulation;
  if (name == "run3") return Readout::run3;
  throw UsageError("--readout takes simulation or run3, not '" + name + "'");
}

}  // namespace winnow
