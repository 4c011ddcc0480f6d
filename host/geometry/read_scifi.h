#pragma once

#include "device/conditions/scifi_geometry.h"
#include "host/geometry/geometry_file.h"

namespace winnow {

void read_scifi(GeometryFile file, ScifiGeometry& scifi);

/// The byte at which the file's arrays of the mats begin.
std::size_t start_of_mat_arrays(GeometryFile file);

}  // namespace winnow
