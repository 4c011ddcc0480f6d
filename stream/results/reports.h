#pragma once

#include "host/reports/mdf_output.h"
#include "stream/results/event_result.h"

namespace winnow {

/// Collects all that an event's output banks are made from. It needs `Download::for_output`.
AcceptedEvent judged_event(RawEvent banks, const EventResult& result);

/// The names of the selection reports' extra quantities, as LINE#QUANTITY, for the keys from 1 on.
std::vector<std::string> extra_names(const Sequence& sequence);

}  // namespace winnow
