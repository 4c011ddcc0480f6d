// The bank with which a simulated event records its geometry. docs/geometry.md has the layout.
#pragma once

#include "host/geometry/geometry_files.h"
#include "input/simulation/owned_bank.h"

namespace winnow {

/// Make it once, and put it in every event. To simulate the other polarity, call `files.set_polarity` first.
OwnedBank geometry_record(const GeometryFiles& files);

}  // namespace winnow
