#pragma once

#include "host/selection_reports.h"
#include "stream/event_result.h"

namespace winnow {

/// The lines that fired, the error line included, with their candidates. It needs `download_reports`.
SelectionReport collect_selections(const EventResult& result);

}  // namespace winnow
