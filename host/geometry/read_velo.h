#pragma once

#include "device/conditions/velo_geometry.h"
#include "host/geometry/geometry_file.h"

namespace winnow {

void read_velo(GeometryFile file, VeloGeometry& velo);

Beamline read_beamline(GeometryFile file);

}  // namespace winnow
