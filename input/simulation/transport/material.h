// What a particle meets between the collision and the ECAL: thin walls on planes of constant z, and the beam pipe.
#pragma once

#include <vector>

#include "device/conditions/conditions.h"
#include "input/vector3d.h"

namespace winnow {

/// Both in g/cm².
struct Substance {
  double radiation_length;
  double interaction_length;
};

struct Wall {
  Substance substance;
  double thickness;  // in radiation lengths, along the normal
  Vector3d normal{0, 0, 1};
  /// Limits the path at a grazing angle. A corrugated wall has 1: it is equally thick from all sides.
  double least_cosine = 0.05;
};

struct Plane {
  enum class Kind { passive, velo, ut, scifi };

  double z;
  Kind kind;
  int layer;  // or Velo module
  /// It fills the ring between these radii, or the part of it that a Velo module covers.
  Wall wall;
  double inner_radius;
  double outer_radius;
  /// What is made in a sensitive layer starts up to this far in front of it or behind.
  double half_depth;

  /// The pipe is a cone from here to the next plane, with this wall.
  double pipe_radius;
  double pipe_slope;
  Wall pipe_wall;

  /// Whether the pipe changes its wall or its slope here.
  bool is_pipe_knot;
  /// The z of the nearest sensitive planes on either side of the gap that follows.
  double detector_behind;
  double detector_ahead;

  bool has_wall_at(double x, double y) const {
    const double radius2 = x * x + y * y;
    const bool is_in_ring = radius2 > inner_radius * inner_radius && radius2 < outer_radius * outer_radius;
    return is_in_ring && (kind != Kind::velo || is_on_module(x, y));
  }

  /// A module is an L around the beam, turned by 45°. Odd modules are on the side x > 0.
  bool is_on_module(double x, double y) const {
    constexpr double half_diagonal = 6.5 * mm;  // of the square that the modules leave open
    const double side = layer % 2 == 0 ? 1 : -1;
    return side * (x + y) < (side * (y - x) > half_diagonal ? half_diagonal : -half_diagonal);
  }
};

/// By rising z. The sensitive ones are those of the geometry, and the rest is the same for all.
std::vector<Plane> make_planes(const Conditions& conditions);

/// False in the shielding and the magnet's yoke, and wherever else a particle is lost.
bool is_in_free_space(const Vector3d& point);

}  // namespace winnow
