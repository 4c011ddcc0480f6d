// Quantities of an event as a whole.
#pragma once

#include "device/event_model/odin.h"
#include "device/particles/quantity.h"

namespace winnow::quantity {

WINNOW_DEVICE inline Floats crossing_type(const Odin& odin, Ints /*row*/) { return to_float(odin.crossing_type[0]); }
WINNOW_DEVICE inline Mask is_no_bias(const Odin& odin, Ints /*row*/) {
  return (odin.event_type[0] & Odin::no_bias_event) != 0;
}
WINNOW_DEVICE inline Mask is_luminosity(const Odin& odin, Ints /*row*/) {
  return (odin.event_type[0] & Odin::luminosity_event) != 0;
}
WINNOW_DEVICE inline Mask is_velo_open(const Odin& odin, Ints /*row*/) {
  return (odin.event_type[0] & Odin::open_velo_event) != 0;
}
WINNOW_DEVICE inline Mask is_time_alignment(const Odin& odin, Ints /*row*/) { return odin.is_time_alignment[0] != 0; }
WINNOW_DEVICE inline Mask is_first_of_30_orbits(const Odin& odin, Ints /*row*/) { return odin.orbit_in_30[0] == 1; }

}  // namespace winnow::quantity
