// Rigid movements of the trackers' elements. The simulation misplaces a detector with them, and the alignment mends
// one.
#pragma once

#include <array>
#include <map>
#include <string>

#include "host/geometry/elements.h"
#include "host/geometry/geometry_files.h"

namespace winnow {

/// Shifts along x, y and z in mm, then small turns in rad about those axes through the element's centre.
using Movement = std::array<double, 6>;
inline constexpr std::array<std::string_view, 6> movement_names{"x", "y", "z", "rx", "ry", "rz"};

using Movements = std::map<Element, Movement>;

/// The same detector with these elements moved, the smaller ones first. Files in which nothing moves stay as they are.
GeometryFiles moved(const GeometryFiles& files, const Movements& movements);

/// The points that a tracker's elements turn about. The Velo's lie on the z axis, and its halves' at the origin.
std::map<Element, std::array<double, 3>> centres_in(const GeometryFiles& files, Detector tracker);

/// Puts the beam on the line (x + tx·z, y + ty·z). What else beamline.bin says of the beam stays.
void set_beam(GeometryFiles& files, double x, double y, double tx, double ty);

}  // namespace winnow
