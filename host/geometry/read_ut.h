#pragma once

#include <span>

#include "device/conditions/ut_geometry.h"
#include "host/geometry/geometry_file.h"

namespace winnow {

/// `sectors` says where each sector is, and `boards` which input of which board reads it.
void read_ut(GeometryFile& sectors, GeometryFile& boards, UtGeometry& ut);

/// A stave's sectors from the bottom, each as 10·level + sub-sector. Those near the beam are split.
std::span<const std::uint32_t> sectors_of_ut_stave(std::uint32_t stave);

}  // namespace winnow
