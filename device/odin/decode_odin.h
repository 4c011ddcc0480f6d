#pragma once

#include "device/event_model/banks/raw_banks.h"
#include "device/event_model/odin.h"
#include "device/kernel/algorithm.h"

namespace winnow {

struct DecodeOdin {
  WINNOW_ALGORITHM(DecodeOdin, "Reads the event's identity and the kind of crossing");
  WINNOW_INPUT(OdinBanks, banks);
  WINNOW_OUTPUT(Odin, odin, own_rows);
  WINNOW_OUTPUT(OdinTrigger, odin_trigger, follows(odin));
};

}  // namespace winnow
