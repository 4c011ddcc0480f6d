// Quantities of two-track vertices.
#pragma once

#include "device/event_model/two_track_vertices.h"
#include "device/particles/flight.h"
#include "device/particles/track_quantities.h"

namespace winnow::quantity {

WINNOW_DEVICE inline Mask is_first_faster(const Parts& parts, const FittedTracks& tracks, Ints row) {
  return abs(gather(tracks.qop, gather(parts[0], row))) <= abs(gather(tracks.qop, gather(parts[1], row)));
}

/// The row of the track of higher momentum, and of the other.
WINNOW_DEVICE inline Ints faster(const Parts& parts, const FittedTracks& tracks, Ints row) {
  return select(is_first_faster(parts, tracks, row), gather(parts[0], row), gather(parts[1], row));
}
WINNOW_DEVICE inline Ints slower(const Parts& parts, const FittedTracks& tracks, Ints row) {
  return select(is_first_faster(parts, tracks, row), gather(parts[1], row), gather(parts[0], row));
}

// These four serve particles too.
template <class Vertices>
WINNOW_DEVICE Floats vertex_chi2(const Vertices& vertices, Ints row) {
  return gather(vertices.chi2, row);
}
template <class Vertices>
WINNOW_DEVICE Floats doca(const Vertices& vertices, Ints row) {
  return gather(vertices.doca, row);
}
template <class Vertices>
WINNOW_DEVICE Vector3 position(const Vertices& vertices, Ints row) {
  return vertex_of(vertices, row).position;
}
template <class Vertices>
WINNOW_DEVICE Floats radius(const Vertices& vertices, Ints row) {
  return transverse_length(position(vertices, row));
}

/// At the vertex, where the field may have turned a downstream track.
WINNOW_DEVICE inline Vector3 track_momentum(const TwoTrackVertices& vertices, const FittedTracks& tracks, Ints row,
                                            int which) {
  const Ints track = gather(vertices.track[which], row);
  Vector3 along = direction(tracks, track);
  along.x += gather(vertices.field_slope[which], row);
  return 1.F / (abs(gather(tracks.qop, track)) * length(along)) * along;
}

WINNOW_DEVICE inline Vector3 momentum(const TwoTrackVertices& vertices, const FittedTracks& tracks, Ints row) {
  return track_momentum(vertices, tracks, row, 0) + track_momentum(vertices, tracks, row, 1);
}

WINNOW_DEVICE inline Body body(const TwoTrackVertices& vertices, const FittedTracks& tracks, Ints row,
                               Floats first_mass, Floats second_mass) {
  return Body{track_momentum(vertices, tracks, row, 0), first_mass} +
         Body{track_momentum(vertices, tracks, row, 1), second_mass};
}

WINNOW_DEVICE inline Floats charge(const TwoTrackVertices& vertices, const FittedTracks& tracks, Ints row) {
  return charge(tracks, gather(vertices.track[0], row)) + charge(tracks, gather(vertices.track[1], row));
}

WINNOW_DEVICE inline Mask opposite_charges(const TwoTrackVertices& vertices, const FittedTracks& tracks, Ints row) {
  return gather(tracks.qop, gather(vertices.track[0], row)) * gather(tracks.qop, gather(vertices.track[1], row)) < 0.F;
}

/// The mass of two electrons, with their bremsstrahlung added back.
WINNOW_DEVICE inline Floats recovered_mass(const TwoTrackVertices& vertices, const FittedTracks& tracks,
                                           const ElectronIds& electrons, Ints row, float electron_mass) {
  const auto recovered = [&](int which) {
    return gather(electrons.recovery, gather(vertices.track[which], row)) *
           track_momentum(vertices, tracks, row, which);
  };
  return pair_mass(recovered(0), recovered(1), electron_mass, electron_mass);
}

WINNOW_DEVICE inline Floats mass_by_momentum(const TwoTrackVertices& vertices, const FittedTracks& tracks, Ints row,
                                             Floats faster_mass, Floats slower_mass) {
  const Mask in_order = is_first_faster(vertices.track, tracks, row);
  return body(vertices, tracks, row, select(in_order, faster_mass, slower_mass),
              select(in_order, slower_mass, faster_mass))
      .mass;
}

}  // namespace winnow::quantity
