#pragma once

#include <string>

#include "device/event_model/detector.h"

namespace winnow {

struct Conditions;

/// Reads the files of `detectors` from a folder of geometry dumps, and leaves the rest of `conditions` as it is.
/// Throws std::runtime_error with the file and the cause. What it accepts, kernels can use without further checks.
void read_geometry(const std::string& folder, DetectorSet detectors, Conditions& conditions);

}  // namespace winnow
