// What a particle meets between the collision and the ECAL: thin walls on planes of constant z, and the beam pipe.
#pragma once

#include <algorithm>
#include <numbers>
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
  /// Where the Velo's foil folds around a module, these take the place of `wall`: one side of the fold, and then the
  /// module's thin edge with the other side.
  Wall before_edge;
  Wall edge;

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
    const double radius2 = (x - centre_x) * (x - centre_x) + (y - centre_y) * (y - centre_y);
    const bool is_in_ring = radius2 > inner_radius * inner_radius && radius2 < outer_radius * outer_radius;
    return is_in_ring && (kind != Kind::velo || distance_from_fold_tip(x, y) > 0);
  }

  /// For a point that has a wall.
  bool has_fold_at(double x, double y) const { return kind == Kind::velo && distance_from_fold_tip(x, y) < fold_width; }

  /// A module is an L around its centre, turned by 45°, and the foil folds around that edge. Odd modules are on the
  /// side x > 0. The distance is negative in the open.
  double distance_from_fold_tip(double x, double y) const {
    const double side = (layer % 2 == 0 ? 1 : -1) / std::numbers::sqrt2;
    const double a = side * (x - centre_x + y - centre_y);
    const double b = side * (y - centre_y - x + centre_x);
    return std::max(-module_clearance - a, std::min(b - module_clearance, module_clearance - a)) + fold_tip_gap;
  }

  /// From the beam to a module's sensors, and from those back to the foil.
  static constexpr double module_clearance = 5.1 * mm;
  static constexpr double fold_tip_gap = 1.6 * mm;
  /// A fold reaches this far across the module's edge, and this far along z on either side.
  static constexpr double fold_width = 6.5 * mm;
  static constexpr double fold_half_depth = 6 * mm;
};

/// All planes, by rising z. The sensitive ones come from the geometry, and the passive ones are fixed.
std::vector<Plane> make_planes(const Conditions& conditions);

/// False in the shielding and the magnet's yoke, and wherever else a particle is lost.
bool is_in_free_space(const Vector3d& point);

}  // namespace winnow
