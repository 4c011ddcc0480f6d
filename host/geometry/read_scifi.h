#pragma once

#include "device/conditions/scifi_geometry.h"
#include "host/geometry/geometry_file.h"

namespace winnow {

void read_scifi(GeometryFile file, ScifiGeometry& scifi);

}  // namespace winnow
