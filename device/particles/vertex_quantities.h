// Quantities of two-track vertices. The flight is the vector from the vertex's primary vertex to the vertex.
#pragma once

#include "device/event_model/primary_vertices.h"
#include "device/event_model/two_track_vertices.h"
#include "device/particles/track_quantities.h"

namespace winnow::quantity {

WINNOW_DEVICE inline Ints first_track(const TwoTrackVertices& vertices, Ints row) {
  return gather(vertices.track[0], row);
}
WINNOW_DEVICE inline Ints second_track(const TwoTrackVertices& vertices, Ints row) {
  return gather(vertices.track[1], row);
}

WINNOW_DEVICE inline Mask is_first_faster(const Parts& parts, const FittedTracks& tracks, Ints row) {
  return abs(gather(tracks.qop, gather(parts[0], row))) <= abs(gather(tracks.qop, gather(parts[1], row)));
}

template <class Cut>
WINNOW_DEVICE Mask faster(const Parts& parts, const FittedTracks& tracks, Ints row, Cut cut) {
  return cut(select(is_first_faster(parts, tracks, row), gather(parts[0], row), gather(parts[1], row)));
}

template <class Cut>
WINNOW_DEVICE Mask slower(const Parts& parts, const FittedTracks& tracks, Ints row, Cut cut) {
  return cut(select(is_first_faster(parts, tracks, row), gather(parts[1], row), gather(parts[0], row)));
}

// Quantities of the vertex fit alone.

WINNOW_DEVICE inline Vector3 position(const TwoTrackVertices& vertices, Ints row) {
  return {gather(vertices.x, row), gather(vertices.y, row), gather(vertices.z, row)};
}

WINNOW_DEVICE inline Floats vertex_chi2(const TwoTrackVertices& vertices, Ints row) {
  return gather(vertices.chi2, row);
}
WINNOW_DEVICE inline Floats doca(const TwoTrackVertices& vertices, Ints row) { return gather(vertices.doca, row); }
WINNOW_DEVICE inline Floats z(const TwoTrackVertices& vertices, Ints row) { return gather(vertices.z, row); }
WINNOW_DEVICE inline Floats radius(const TwoTrackVertices& vertices, Ints row) {
  return transverse_length(position(vertices, row));
}

// Quantities of the momenta of a vertex's tracks.

WINNOW_DEVICE inline Vector3 track_direction(const TwoTrackVertices& vertices, const FittedTracks& tracks, int which,
                                             Ints row) {
  Vector3 along = direction(tracks, gather(vertices.track[which], row));
  along.x += gather(vertices.field_slope[which], row);
  return along;
}

WINNOW_DEVICE inline Vector3 track_momentum(const TwoTrackVertices& vertices, const FittedTracks& tracks, int which,
                                            Ints row) {
  const Vector3 along = track_direction(vertices, tracks, which, row);
  return 1.F / (abs(gather(tracks.qop, gather(vertices.track[which], row))) * length(along)) * along;
}

WINNOW_DEVICE inline Vector3 momentum(const TwoTrackVertices& vertices, const FittedTracks& tracks, Ints row) {
  return track_momentum(vertices, tracks, 0, row) + track_momentum(vertices, tracks, 1, row);
}

WINNOW_DEVICE inline Floats p(const TwoTrackVertices& vertices, const FittedTracks& tracks, Ints row) {
  return length(momentum(vertices, tracks, row));
}
WINNOW_DEVICE inline Floats pt(const TwoTrackVertices& vertices, const FittedTracks& tracks, Ints row) {
  return transverse_length(momentum(vertices, tracks, row));
}
WINNOW_DEVICE inline Floats eta(const TwoTrackVertices& vertices, const FittedTracks& tracks, Ints row) {
  return pseudorapidity(momentum(vertices, tracks, row));
}

WINNOW_DEVICE inline Mask opposite_charges(const TwoTrackVertices& vertices, const FittedTracks& tracks, Ints row) {
  return gather(tracks.qop, first_track(vertices, row)) * gather(tracks.qop, second_track(vertices, row)) < 0.F;
}

WINNOW_DEVICE inline Floats sin2_opening_angle(const TwoTrackVertices& vertices, const FittedTracks& tracks, Ints row) {
  const Vector3 a = track_direction(vertices, tracks, 0, row);
  const Vector3 b = track_direction(vertices, tracks, 1, row);
  return length_squared(cross(a, b)) / (length_squared(a) * length_squared(b));
}

WINNOW_DEVICE inline Floats pair_mass(const Vector3& a, const Vector3& b, Floats first_mass, Floats second_mass) {
  const Floats m2_a = square(first_mass);
  const Floats m2_b = square(second_mass);
  const Floats p2_a = length_squared(a);
  const Floats p2_b = length_squared(b);
  // E·E − p·p loses its digits in a fast, light pair, so it is written as (E²E² − (p·p)²) / (E·E + p·p).
  const Floats squares = m2_a * m2_b + (m2_a * p2_b + m2_b * p2_a) + length_squared(cross(a, b));
  const Floats product = squares / (sqrt((p2_a + m2_a) * (p2_b + m2_b)) + dot(a, b));
  return sqrt(m2_a + m2_b + 2.F * product);
}

WINNOW_DEVICE inline Floats mass(const TwoTrackVertices& vertices, const FittedTracks& tracks, Ints row,
                                 Floats first_mass, Floats second_mass) {
  return pair_mass(track_momentum(vertices, tracks, 0, row), track_momentum(vertices, tracks, 1, row), first_mass,
                   second_mass);
}

/// The mass of two electrons, with their bremsstrahlung added back.
WINNOW_DEVICE inline Floats recovered_mass(const TwoTrackVertices& vertices, const FittedTracks& tracks,
                                           const ElectronIds& electrons, Ints row, float electron_mass) {
  const auto recovered = [&](int which) {
    return gather(electrons.recovery, gather(vertices.track[which], row)) *
           track_momentum(vertices, tracks, which, row);
  };
  return pair_mass(recovered(0), recovered(1), electron_mass, electron_mass);
}

WINNOW_DEVICE inline Floats mass_by_momentum(const TwoTrackVertices& vertices, const FittedTracks& tracks, Ints row,
                                             Floats faster_mass, Floats slower_mass) {
  const Mask in_order = is_first_faster(vertices.track, tracks, row);
  return mass(vertices, tracks, row, select(in_order, faster_mass, slower_mass),
              select(in_order, slower_mass, faster_mass));
}

// Quantities of a vertex's flight. None of them exists in an event without a primary vertex.

struct Flight {
  Mask exists;
  Ints origin;  // a row that can be read, even where there is no primary vertex
  Vector3 path;
};

WINNOW_DEVICE inline Flight flight_of(const TwoTrackVertices& vertices, const PrimaryVertices& primaries, Ints row) {
  const Ints own = gather(vertices.primary_vertex, row);
  const Ints origin = max(own, Ints{0});
  const Vector3 start{gather(primaries.x, origin), gather(primaries.y, origin), gather(primaries.z, origin)};
  return {own != none, origin, position(vertices, row) - start};
}

WINNOW_DEVICE inline Floats flight_z(const TwoTrackVertices& vertices, const PrimaryVertices& primaries, Ints row) {
  const Flight flight = flight_of(vertices, primaries, row);
  return only_where(flight.exists, flight.path.z);
}

WINNOW_DEVICE inline Floats flight_radius(const TwoTrackVertices& vertices, const PrimaryVertices& primaries,
                                          Ints row) {
  const Flight flight = flight_of(vertices, primaries, row);
  return only_where(flight.exists, transverse_length(flight.path));
}

WINNOW_DEVICE inline Floats flight_distance(const TwoTrackVertices& vertices, const PrimaryVertices& primaries,
                                            Ints row) {
  const Flight flight = flight_of(vertices, primaries, row);
  return only_where(flight.exists, length(flight.path));
}

/// The cosine of the angle between the flight and the momentum (DIRA).
WINNOW_DEVICE inline Floats direction_cosine(const TwoTrackVertices& vertices, const FittedTracks& tracks,
                                             const PrimaryVertices& primaries, Ints row) {
  const Flight flight = flight_of(vertices, primaries, row);
  const Vector3 total = momentum(vertices, tracks, row);
  return only_where(flight.exists, dot(flight.path, total) / (length(flight.path) * length(total)));
}

WINNOW_DEVICE inline Floats flight_eta(const TwoTrackVertices& vertices, const PrimaryVertices& primaries, Ints row) {
  const Flight flight = flight_of(vertices, primaries, row);
  return only_where(flight.exists, pseudorapidity(flight.path));
}

WINNOW_DEVICE inline Floats flight_chi2(const TwoTrackVertices& vertices, const PrimaryVertices& primaries, Ints row) {
  const Flight flight = flight_of(vertices, primaries, row);
  const auto sum = [&](const Column<float>& of_vertex, const Column<float>& of_primary) {
    return gather(of_vertex, row) + gather(of_primary, flight.origin);
  };
  // The χ² of z, plus that of x once z is known, plus that of y once both are.
  const Floats var_z = sum(vertices.var_z, primaries.var_z);
  const Floats cov_xz = sum(vertices.cov_xz, primaries.cov_xz);
  const Floats cov_yz = sum(vertices.cov_yz, primaries.cov_yz);
  const Floats x_per_z = cov_xz / var_z;
  const Floats y_per_z = cov_yz / var_z;
  const Floats var_x = sum(vertices.var_x, primaries.var_x) - x_per_z * cov_xz;
  const Floats cov_xy = sum(vertices.cov_xy, primaries.cov_xy) - x_per_z * cov_yz;
  const Floats y_per_x = cov_xy / var_x;
  const Floats var_y = sum(vertices.var_y, primaries.var_y) - y_per_z * cov_yz - y_per_x * cov_xy;
  const Floats dz = flight.path.z;
  const Floats dx = flight.path.x - x_per_z * dz;
  const Floats dy = flight.path.y - y_per_z * dz - y_per_x * dx;
  return only_where(flight.exists, square(dz) / var_z + square(dx) / var_x + square(dy) / var_y);
}

/// The impact parameter of the line through the vertex along its momentum, defined as for a track.
WINNOW_DEVICE inline Floats ip(const TwoTrackVertices& vertices, const FittedTracks& tracks,
                               const PrimaryVertices& primaries, Ints row) {
  const Flight flight = flight_of(vertices, primaries, row);
  const Vector3 total = momentum(vertices, tracks, row);
  const Vector3 along = 1.F / total.z * total;
  return only_where(flight.exists, transverse_length(flight.path - flight.path.z * along) / length(along));
}

WINNOW_DEVICE inline Floats corrected_mass(const TwoTrackVertices& vertices, const FittedTracks& tracks,
                                           const PrimaryVertices& primaries, Ints row, float first_mass,
                                           float second_mass) {
  const Flight flight = flight_of(vertices, primaries, row);
  const Floats missing = length(cross(momentum(vertices, tracks, row), flight.path)) / length(flight.path);
  const Floats visible = mass(vertices, tracks, row, first_mass, second_mass);
  return only_where(flight.exists, sqrt(square(visible) + square(missing)) + missing);
}

}  // namespace winnow::quantity
