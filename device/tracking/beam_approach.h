// Where a straight track passes the beam, one track in each lane.
#pragma once

#include "device/conditions/velo_geometry.h"
#include "device/primitives/math.h"

namespace winnow {

/// The step in z from the state (x, y, z, tx, ty) to its closest approach to the beam.
WINNOW_DEVICE inline Floats step_to_beam(const Beamline& beam, Floats x, Floats y, Floats z, Floats tx, Floats ty) {
  const auto step_to_line = [&](Floats beam_tx, Floats beam_ty) {
    // Keeps a track that is parallel to the beam at a finite z.
    constexpr float min_slope2 = 1e-10F;
    const Floats slope2 = max(square(tx - beam_tx) + square(ty - beam_ty), min_slope2);
    return ((fma(beam_tx, z, beam.x) - x) * (tx - beam_tx) + (fma(beam_ty, z, beam.y) - y) * (ty - beam_ty)) / slope2;
  };
  const Floats step = step_to_line(beam.tx, beam.ty);
  if (beam.crossing_tx == 0 && beam.crossing_ty == 0) return step;
  return step_to_line(beam.tx_at(z + step), beam.ty_at(z + step));
}

}  // namespace winnow
