#pragma once

#include "device/event_model/detector.h"
#include "host/geometry/geometry_files.h"

namespace winnow {

struct Conditions;

inline DetectorSet trackers() {
  DetectorSet set;
  for (const Detector detector : {Detector::velo, Detector::ut, Detector::scifi}) set.set(static_cast<int>(detector));
  return set;
}

/// Reads the files of `detectors`, and leaves the rest of `conditions` as it is.
/// Throws std::runtime_error with the file and the cause. What it accepts, kernels can use without further checks.
void read_geometry(const GeometryFiles& files, DetectorSet detectors, Conditions& conditions);

}  // namespace winnow
