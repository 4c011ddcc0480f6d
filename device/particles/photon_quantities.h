// Quantities of photons, of their pairs, and of a vertex together with its photon.
#pragma once

#include "device/particles/vertex_quantities.h"
#include "device/primitives/bits.h"

namespace winnow::quantity {

WINNOW_DEVICE inline Vector3 momentum(const Photons& photons, Ints row) {
  return {gather(photons.px, row), gather(photons.py, row), gather(photons.pz, row)};
}

WINNOW_DEVICE inline Floats seed_share(const Photons& photons, Ints row) { return gather(photons.seed_share, row); }

/// 0, 1 or 2 for a photon whose seed cell is in the outer, the middle or the inner area.
WINNOW_DEVICE inline Floats ecal_region(const Photons& photons, const CaloClusters& clusters, Ints row) {
  constexpr int first_middle_cell = EcalGeometry::areas()[1].first_cell;
  constexpr int first_inner_cell = EcalGeometry::areas()[2].first_cell;
  const Ints cell = gather(clusters.seed, gather(photons.cluster, row));
  return to_float(one_if(cell >= first_middle_cell) + one_if(cell >= first_inner_cell));
}

// Quantities of a pair of photons.

WINNOW_DEVICE inline Vector3 momentum(const Diphotons& pairs, const Photons& photons, Ints row) {
  return momentum(photons, gather(pairs.photon[0], row)) + momentum(photons, gather(pairs.photon[1], row));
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
  const Floats charged_mass = body(vertices, tracks, row, first_mass, second_mass).mass;
  return only_where(photon.exists, pair_mass(momentum(vertices, tracks, row), photon.momentum, charged_mass, 0.F));
}

/// The sine of the angle between the flight and the summed momentum of both tracks and the photon.
WINNOW_DEVICE inline Floats pointing_with_photon(const TwoTrackVertices& vertices, const FittedTracks& tracks,
                                                 const PrimaryVertices& primaries, const VertexPhotons& attached,
                                                 const Photons& photons, Ints row) {
  const Radiated photon = radiated_by(attached, photons, row);
  const Vector3 path = flight(vertices, primaries, row).path();
  const Vector3 total = momentum(vertices, tracks, row) + photon.momentum;
  return only_where(photon.exists, length(cross(total, path)) / (length(total) * length(path)));
}

}  // namespace winnow::quantity
