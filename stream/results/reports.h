#pragma once

#include "host/reports/mdf_output.h"
#include "stream/results/event_result.h"

namespace winnow {

/// All that the output banks are made from. It needs `Download::reports`.
AcceptedEvent judged_event(RawEvent banks, const EventResult& result);

}  // namespace winnow
