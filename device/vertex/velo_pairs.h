// Velo tracks that miss the beam and meet one another, as those from an interaction in the material do.
#pragma once

#include "device/backend/team.h"
#include "device/particles/trajectory.h"

namespace winnow {

WINNOW_DEVICE inline int list_far_from_beam(const Team& team, const VeloStates& states, float min_distance,
                                            Column<int>& list) {
  const Beamline beam = beam_of(states);
  const auto is_far = [&](Lanes track) {
    return square(track.load(states.x) - beam.x) + square(track.load(states.y) - beam.y) > square(min_distance);
  };
  return team.compact_lanes(states.size(), is_far, list);
}

/// Calls `body(z)`, in order, for each track behind entry `first` of the list that meets that one.
template <class Body>
WINNOW_DEVICE void for_crossing_tracks(const VeloStates& states, const Column<int>& list, int first, int count,
                                       float max_doca, Body body) {
  const auto ray = [&](auto track) {
    return Ray{{read(states.x, track), read(states.y, track), read(states.z, track)},
               {read(states.tx, track), read(states.ty, track), 1.F}};
  };
  sweep(first + 1, count, [&](Lanes other) {
    const auto [z, distance] = closest_approach(ray(list[first]), ray(other.load(list)));
    for_lanes_in(other.active() && distance < max_doca, body, z);
  });
}

}  // namespace winnow
