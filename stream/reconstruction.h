#pragma once

#include "host/reconstructed_event.h"
#include "stream/event_result.h"

namespace winnow {

/// The tracks and vertices in an event's downloaded tables.
ReconstructedEvent collect_reconstruction(const EventResult& result);

}  // namespace winnow
