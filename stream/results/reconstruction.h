#pragma once

#include "device/conditions/conditions.h"
#include "host/reports/reconstructed_event.h"
#include "stream/results/event_result.h"

namespace winnow {

/// The tracks and vertices in an event's downloaded tables. Tracks of one type are consecutive, and in their order.
/// The selected candidates are in the order of `fired_candidates`.
ReconstructedEvent collect_reconstruction(const EventResult& result);

/// What a row of any table of candidates is made of. It is empty unless all of that is among the event's own.
Constituents constituents_of(const EventResult& result, const ReconstructedEvent& event, int buffer, int row);

/// One track for each row of `buffer`, or none if its rows are no tracks.
std::vector<ReconstructedTrack> collect_tracks(const EventResult& result, int buffer);

/// Where the rows of `buffer` start among the event's tracks, or `none` if they are not among them.
int first_track_of(const Sequence& sequence, int buffer, const ReconstructedEvent& event);

}  // namespace winnow
