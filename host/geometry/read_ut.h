#pragma once

#include "device/event_model/ut_geometry.h"
#include "host/geometry/geometry_file.h"

namespace winnow {

/// `sectors` says where each sector is, and `boards` which input of which board reads it.
void read_ut(GeometryFile& sectors, GeometryFile& boards, UtGeometry& ut);

}  // namespace winnow
