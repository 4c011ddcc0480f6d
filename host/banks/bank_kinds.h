// What a bank's header tells of where it comes from.
#pragma once

#include <optional>
#include <string_view>

#include "device/event_model/banks/odin_bank.h"
#include "device/event_model/detector.h"
#include "host/banks/bank.h"

namespace winnow {

/// The detector whose data the bank holds, or nothing if the trigger does not decode it.
std::optional<Detector> detector_of_data(const Bank& bank);

/// Whether a board sent it in place of its data.
bool is_error(const Bank& bank);
std::optional<Detector> detector_of_error(const Bank& bank);

/// LHCb's name for a bank type, ours for a type of our own, or "-" for an unknown one.
std::string_view name_of_bank_type(int type);

/// The event's decoded ODIN bank. As in the trigger, it is all zero if there is no readable one.
OdinBank odin_of(RawEvent event);

}  // namespace winnow
