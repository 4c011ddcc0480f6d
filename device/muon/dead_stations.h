#pragma once

#include "device/event_model/units.h"
#include "device/tracking/dead_map.h"

namespace winnow {

/// Whether a muon station is dead where the line x = x0 + tx·z, y = y0 + ty·z crosses it.
WINNOW_DEVICE inline Mask is_station_dead(const MuonHits& hits, int station, Floats x0, Floats y0, Floats tx,
                                          Floats ty) {
  // The map's cells are so large that the stations' nominal places will do.
  constexpr float first_z = 15270 * mm;
  constexpr float spacing = 1200 * mm;
  if (!has_dead_cells(hits, station)) return false;
  const float z = fma(to_float(station), spacing, first_z);
  return is_dead_at(hits, station, fma(tx, z, x0), fma(ty, z, y0));
}

}  // namespace winnow
