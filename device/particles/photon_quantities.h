// Quantities of photons, of their pairs, and of a vertex together with its photon.
#pragma once

#include "device/particles/vertex_quantities.h"

namespace winnow::quantity {

WINNOW_DEVICE inline Vector3 momentum(const Photons& photons, Ints row) {
  return {gather(photons.px, row), gather(photons.py, row), gather(photons.pz, row)};
}

WINNOW_DEVICE inline Floats p(const Photons& photons, Ints row) { return length(momentum(photons, row)); }
WINNOW_DEVICE inline Floats pt(const Photons& photons, Ints row) { return transverse_length(momentum(photons, row)); }
WINNOW_DEVICE inline Floats eta(const Photons& photons, Ints row) { return pseudorapidity(momentum(photons, row)); }
WINNOW_DEVICE inline Floats seed_share(const Photons& photons, Ints row) { return gather(photons.seed_share, row); }

// Quantities of a pair of photons.

WINNOW_DEVICE inline Vector3 momentum(const Diphotons& pairs, const Photons& photons, Ints row) {
  return momentum(photons, gather(pairs.photon[0], row)) + momentum(photons, gather(pairs.photon[1], row));
}

WINNOW_DEVICE inline Floats p(const Diphotons& pairs, const Photons& photons, Ints row) {
  return length(momentum(pairs, photons, row));
}
WINNOW_DEVICE inline Floats pt(const Diphotons& pairs, const Photons& photons, Ints row) {
  return transverse_length(momentum(pairs, photons, row));
}
WINNOW_DEVICE inline Floats eta(const Diphotons& pairs, const Photons& photons, Ints row) {
  return pseudorapidity(momentum(pairs, photons, row));
}
WINNOW_DEVICE inline Floats diphoton_mass(const Diphotons& pairs, const Photons& photons, Ints row) {
  return pair_mass(momentum(photons, gather(pairs.photon[0], row)), momentum(photons, gather(pairs.photon[1], row)),
                   0.F, 0.F);
}

// Quantities of a vertex with its photon. None of them exists for a vertex without one.

struct Radiated {
  Mask exists;
  Vector3 momentum;
};

WINNOW_DEVICE inline Radiated radiated_by(const VertexPhotons& attached, const Photons& photons, Ints row) {
  const Ints photon = gather(attached.photon, row);
  return {photon != none, momentum(photons, max(photon, Ints{0}))};
}

WINNOW_DEVICE inline Floats photon_et(const VertexPhotons& attached, const Photons& photons, Ints row) {
  const Radiated photon = radiated_by(attached, photons, row);
  return only_where(photon.exists, transverse_length(photon.momentum));
}

WINNOW_DEVICE inline Floats mass_with_photon(const TwoTrackVertices& vertices, const FittedTracks& tracks,
                                             const VertexPhotons& attached, const Photons& photons, Ints row,
                                             float first_mass, float second_mass) {
  const Radiated photon = radiated_by(attached, photons, row);
  const Floats charged_mass = mass(vertices, tracks, row, first_mass, second_mass);
  return only_where(photon.exists, pair_mass(momentum(vertices, tracks, row), photon.momentum, charged_mass, 0.F));
}

/// The sine of the angle between the flight and the summed momentum of both tracks and the photon.
WINNOW_DEVICE inline Floats pointing_with_photon(const TwoTrackVertices& vertices, const FittedTracks& tracks,
                                                 const PrimaryVertices& primaries, const VertexPhotons& attached,
                                                 const Photons& photons, Ints row) {
  const Radiated photon = radiated_by(attached, photons, row);
  const Vector3 path = flight_of(vertices, primaries, row).path;
  const Vector3 total = momentum(vertices, tracks, row) + photon.momentum;
  return only_where(photon.exists, length(cross(total, path)) / (length(total) * length(path)));
}

}  // namespace winnow::quantity
