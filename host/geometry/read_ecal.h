#pragma once

#include "device/conditions/ecal_geometry.h"
#include "host/geometry/geometry_file.h"

namespace winnow {

/// Reads `ecal_geometry.bin`.
void read_ecal(GeometryFile file, EcalGeometry& ecal);

}  // namespace winnow
