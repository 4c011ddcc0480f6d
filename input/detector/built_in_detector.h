#pragma once

#include "host/geometry/geometry_files.h"
#include "input/detector/readout.h"

namespace winnow {

/// The detector of docs/geometry.md, computed from its design dimensions. `polarity` is −1 for magnet down, or +1.
GeometryFiles built_in_detector(float polarity, Readout readout = Readout::simulation);

}  // namespace winnow
