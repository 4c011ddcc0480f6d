// How tracks and photons become particles. A generated kernel lists those that pass its cuts, and calls one of these.
#pragma once

#include "device/event_model/selections.h"
#include "device/particles/particle_quantities.h"
#include "device/particles/photon_quantities.h"

namespace winnow {

struct Hypothesis {
  int positive_pid;  // of a track with a positive charge
  float mass;
};

/// The particles are the tracks `chosen`, and must have their number. `recovery` is null, or that of `ElectronIds`.
WINNOW_ONE_COPY WINNOW_DEVICE inline void make_particles(const Team& team, const FittedTracks& tracks,
                                                         const Column<int>& chosen, Hypothesis hypothesis,
                                                         const Column<float>& recovery, Particles& particles) {
  team.for_each_lanes(particles.size(), [&](Lanes rows) {
    const Ints track = rows.load_or_first(chosen);
    const Floats qop = gather(tracks.qop, track);
    const Ints charge = select(qop < 0.F, Ints{-1}, Ints{1});
    const Floats scale = recovery.data() != nullptr ? gather(recovery, track) : Floats{1.F};
    store_identity(particles, rows, track, charge * hypothesis.positive_pid, charge);
    store_body(particles, rows, {scale * quantity::momentum(tracks, track), hypothesis.mass});
    store_measurement(particles, rows,
                      {.line = trajectory_of(tracks, track),
                       .relative_p_variance = gather(tracks.var_qop, track) / square(qop),
                       .field_offset = gather(tracks.field_offset, track)});
  });
}

WINNOW_ONE_COPY WINNOW_DEVICE inline void make_particles(const Team& team, const Photons& photons,
                                                         const Column<int>& chosen, Hypothesis hypothesis,
                                                         Particles& particles) {
  constexpr float energy_resolution = 0.06F;
  team.for_each_lanes(particles.size(), [&](Lanes rows) {
    const Ints photon = rows.load_or_first(chosen);
    store_identity(particles, rows, photon, hypothesis.positive_pid, 0);
    store_body(particles, rows, {quantity::momentum(photons, photon), hypothesis.mass});
    store_measurement(particles, rows, {.relative_p_variance = square(energy_resolution)});
  });
}

}  // namespace winnow
