// What a bank's header tells of where it comes from.
#pragma once

#include <optional>
#include <string_view>

#include "device/event_model/banks/odin_bank.h"
#include "device/event_model/detector.h"
#include "host/banks/bank.h"

namespace winnow {

/// Nothing for a bank that the trigger does not decode.
std::optional<Detector> detector_of_data(const Bank& bank);

/// Whether a board sent it in place of its data.
bool is_error(const Bank& bank);
std::optional<Detector> detector_of_error(const Bank& bank);

/// LHCb's name, or ours, or "-".
std::string_view name_of_bank_type(int type);

/// All zero without a readable ODIN bank, as in the trigger.
OdinBank odin_of(RawEvent event);

}  // namespace winnow
