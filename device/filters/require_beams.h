#pragma once

#include "device/event_model/odin.h"
#include "device/kernel/algorithm.h"

namespace winnow {

struct RequireBeams {
  WINNOW_FILTER(RequireBeams, "Passes the crossings in which ODIN reports the wanted beams and a closed Velo");
  WINNOW_OPTIONAL_INPUT(Odin, odin);
  WINNOW_PROPERTY(bool, beam_one, true, "", "Whether beam 1, which flies towards the magnet, must have a bunch");
  WINNOW_PROPERTY(bool, beam_two, true, "", "Whether beam 2 must have a bunch");
  WINNOW_PROPERTY(bool, closed_velo, true, "", "Whether the Velo must be closed");
};

}  // namespace winnow
