#pragma once

#include <string>

#include "device/conditions/conditions.h"
#include "host/reports/reconstructed_event.h"
#include "stream/results/event_result.h"

namespace winnow {

/// One event seen from above, as JSON for the checker's page: hits, tracks and vertices as (z, x).
std::string event_display(const EventResult& result, const ReconstructedEvent& event);

}  // namespace winnow
