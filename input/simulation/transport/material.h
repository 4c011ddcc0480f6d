// What a particle meets between the collision and the ECAL: thin walls on planes of constant z, and the beam pipe.
#pragma once

#include <vector>

#include "device/conditions/conditions.h"
#include "input/vector3d.h"

namespace winnow {

/// The radiation and interaction lengths of a material, in g/cm².
struct Substance {
  double radiation_length;
  double interaction_length;
};

struct Wall {
  Substance substance;
  double thickness;  // in radiation lengths, along the normal
  Vector3d normal{0, 0, 1};
  /// The lowest cosine to the normal, which limits the path at a grazing angle. A corrugated wall has 1: it is equally
  /// thick from all sides.
  double min_cosine = 0.05;
};

struct Plane {
  enum class Kind { passive, velo, ut, scifi };

  double z;
  Kind kind;
  int layer;  // the detector's layer, or the Velo's module
  /// The wall fills the ring between these radii, or the part of it that a Velo module covers.
  Wall wall;
  double inner_radius;
  double outer_radius;
  /// The ring's centre. That of a Velo module moves with the module.
  double centre_x;
  double centre_y;
  /// What is made in a sensitive layer starts up to this far in front of it or behind.
  double half_depth;

  /// The beam pipe is a cone from here to the next plane, with this wall.
  double pipe_radius;
  double pipe_slope;
  Wall pipe_wall;

  /// Whether the pipe changes its wall or its slope here.
  bool is_pipe_knot;
  /// The z of the nearest sensitive planes on either side of the gap that follows.
  double detector_behind;
  double detector_ahead;

  bool has_wall_at(double x, double y) const {
    x -= centre_x;
    y -= centre_y;
    const double radius2 = x * x + y * y;
    const bool is_in_ring = radius2 > inner_radius * inner_radius && radius2 < outer_radius * outer_radius;
    return is_in_ring && (kind != Kind::velo || is_on_module(x, y));
  }

  /// A module is an L around its centre, turned by 45°. Odd modules are on the side x > 0.
  bool is_on_module(double x, double y) const {
    constexpr double half_diagonal = 6.5 * mm;  // half the diagonal of the square that the modules leave open
    const double side = layer % 2 == 0 ? 1 : -1;
    return side * (x + y) < (side * (y - x) > half_diagonal ? half_diagonal : -half_diagonal);
  }
};

/// All planes, by rising z. The sensitive ones come from the geometry, and the passive ones are fixed.
std::vector<Plane> make_planes(const Conditions& conditions);

/// False in the shielding and the magnet's yoke, and wherever else a particle is lost.
bool is_in_free_space(const Vector3d& point);

}  // namespace winnow
