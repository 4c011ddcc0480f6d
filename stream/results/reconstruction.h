#pragma once

#include "device/conditions/conditions.h"
#include "host/reports/reconstructed_event.h"
#include "stream/results/event_result.h"

namespace winnow {

/// The tracks and vertices in an event's downloaded tables. Tracks of one type are consecutive, and in their order.
ReconstructedEvent collect_reconstruction(const EventResult& result);

/// The hits of each candidate of this type that a network judged, in the order of its features.
std::vector<ReconstructedTrack> collect_candidates(const EventResult& result, const ReconstructedEvent& event,
                                                   TrackType type);

}  // namespace winnow
