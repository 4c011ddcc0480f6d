// Quantities of the flight from a candidate's primary vertex to its own vertex. None exists without a primary vertex.
#pragma once

#include "device/event_model/units.h"
#include "device/particles/kinematics.h"
#include "device/particles/quantity.h"
#include "device/particles/trajectory.h"

namespace winnow::quantity {

struct Flight {
  Mask exists;
  Vertex start;
  Vertex end;

  WINNOW_DEVICE Vector3 path() const { return end.position - start.position; }

  WINNOW_DEVICE Symmetric3<Floats> covariance() const {
    const Symmetric3<Floats>& a = start.covariance;
    const Symmetric3<Floats>& b = end.covariance;
    return {a.xx + b.xx, a.xy + b.xy, a.yy + b.yy, a.xz + b.xz, a.yz + b.yz, a.zz + b.zz};
  }
};

template <class Candidates>
WINNOW_DEVICE Flight flight(const Candidates& candidates, const PrimaryVertices& primaries, Ints row) {
  const Ints own = gather(candidates.primary_vertex, row);
  return {own != none, vertex_of(primaries, max(own, Ints{0})), vertex_of(candidates, row)};
}

WINNOW_DEVICE inline Floats flight_z(const Flight& flight) { return only_where(flight.exists, flight.path().z); }
WINNOW_DEVICE inline Floats flight_radius(const Flight& flight) {
  return only_where(flight.exists, transverse_length(flight.path()));
}
WINNOW_DEVICE inline Floats flight_distance(const Flight& flight) {
  return only_where(flight.exists, length(flight.path()));
}
WINNOW_DEVICE inline Floats flight_eta(const Flight& flight) {
  return only_where(flight.exists, pseudorapidity(flight.path()));
}

WINNOW_DEVICE inline Floats flight_chi2(const Flight& flight) {
  const Symmetric3<Floats> error = flight.covariance();
  // The χ² of z, plus that of x once z is known, plus that of y once both are.
  const Floats x_per_z = error.xz / error.zz;
  const Floats y_per_z = error.yz / error.zz;
  const Floats var_x = error.xx - x_per_z * error.xz;
  const Floats cov_xy = error.xy - x_per_z * error.yz;
  const Floats y_per_x = cov_xy / var_x;
  const Floats var_y = error.yy - y_per_z * error.yz - y_per_x * cov_xy;
  const Vector3 path = flight.path();
  const Floats dx = path.x - x_per_z * path.z;
  const Floats dy = path.y - y_per_z * path.z - y_per_x * dx;
  return only_where(flight.exists, square(path.z) / error.zz + square(dx) / var_x + square(dy) / var_y);
}

/// The cosine of the angle between the flight and the momentum (DIRA).
WINNOW_DEVICE inline Floats direction_cosine(const Flight& flight, const Vector3& momentum) {
  return only_where(flight.exists, dot(flight.path(), momentum) / (length(flight.path()) * length(momentum)));
}

/// That angle itself, which single precision holds far better.
WINNOW_DEVICE inline Floats pointing_angle(const Flight& flight, const Vector3& momentum) {
  return only_where(flight.exists, atan2(length(cross(flight.path(), momentum)), dot(flight.path(), momentum)));
}

/// The impact parameter of the line through the vertex along its momentum, defined as for a track.
WINNOW_DEVICE inline Floats ip(const Flight& flight, const Vector3& momentum) {
  const Vector3 along = 1.F / momentum.z * momentum;
  return only_where(flight.exists, transverse_length(flight.path() - flight.path().z * along) / length(along));
}

WINNOW_DEVICE inline Floats corrected_mass(const Flight& flight, const Body& visible) {
  const Floats missing = length(cross(visible.momentum, flight.path())) / length(flight.path());
  return only_where(flight.exists, sqrt(square(visible.mass) + square(missing)) + missing);
}

/// The proper time, from the part of the flight that lies along the momentum.
WINNOW_DEVICE inline Floats lifetime(const Flight& flight, const Body& body) {
  return only_where(flight.exists,
                    dot(flight.path(), body.momentum) * body.mass / (light_speed * length_squared(body.momentum)));
}

WINNOW_DEVICE inline Floats lifetime_error(const Flight& flight, const Body& body, Floats relative_p_variance) {
  const auto [px, py, pz] = body.momentum;
  const auto [x, y, z] = flight.covariance() * Triple<Floats>{px, py, pz};
  const Floats scale = body.mass / (light_speed * length_squared(body.momentum));
  return sqrt(dot(body.momentum, {x, y, z}) * square(scale) + square(lifetime(flight, body)) * relative_p_variance);
}

}  // namespace winnow::quantity
