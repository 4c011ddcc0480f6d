#pragma once

#include <string>

#include "device/event_model/conditions.h"
#include "host/reconstructed_event.h"
#include "stream/event_result.h"

namespace winnow {

/// One event seen from above, as JSON for the checker's page: hits, tracks and vertices as (z, x).
std::string event_display(const EventResult& result, const ReconstructedEvent& event);

}  // namespace winnow
