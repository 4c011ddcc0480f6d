// What the transport hands to the trackers, and what they hand to the truth.
#pragma once

#include <cstdint>
#include <vector>

#include "input/vector3d.h"

namespace winnow {

/// The particle index of noise, and of spill-over from earlier crossings.
inline constexpr int no_particle = -1;

/// A charged particle at the mean z of a layer, or of a Velo module.
struct Passage {
  int particle;
  int layer;
  Vector3d position;
  Vector3d direction;
  double ionisation;

  /// Where its straight line meets the plane at `z`.
  Vector3d point_at(double z) const { return position + (z - position.z) / direction.z * direction; }
  /// Where it meets the plane through `point` with this normal.
  Vector3d point_on(const Vector3d& point, const Vector3d& normal) const {
    return position + dot(point - position, normal) / dot(direction, normal) * direction;
  }
};

using Passages = std::vector<Passage>;

struct HitLink {
  int particle;
  std::uint32_t lhcb_id;
  int layer;

  bool operator==(const HitLink&) const = default;
};

/// The links between particles and hits, in order of hit. A link may come more than once.
using HitLinks = std::vector<HitLink>;

}  // namespace winnow
