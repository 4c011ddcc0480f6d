#pragma once

#include <string>

#include "host/geometry/geometry_files.h"
#include "input/field/propagation.h"

namespace winnow {

/// The bytes of `ut_tables.bin`, which describes the field between the Velo and the UT. Allen needs it; winnow does
/// not.
std::string ut_field_tables(const GeometryFiles& files, const Field& field);

}  // namespace winnow
