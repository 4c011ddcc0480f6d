#include "stream/stream.h"

#include <algorithm>

#include "stream/event_planner.h"
#include "stream/results/histograms.h"

namespace winnow {
namespace {

/// A CPU needs no retry pool, since no other batch runs in its stream during a retry.
std::size_t retry_pool_bytes(const StreamSettings& settings) {
  return settings.runs_events_side_by_side ? std::min(settings.pool_bytes / 4, StreamSettings::default_event_bytes) : 0;
}

std::vector<BufferRole> roles_of(const Sequence& sequence, Download download) {
  std::vector<BufferRole> roles(sequence.buffers.size());
  std::ranges::transform(sequence.buffers, roles.begin(), [&](const Buffer& buffer) {
    return BufferRole{.producer = buffer.kind == Buffer::Kind::output ? buffer.first_step : none,
                      .follows = buffer.rows,
                      .is_banks = buffer.kind == Buffer::Kind::banks,
                      .is_returned = is_returned(buffer, download)};
  });
  return roles;
}

std::vector<TableLayout> layouts_of(const Sequence& sequence) {
  std::vector<TableLayout> layouts(sequence.buffers.size());
  std::ranges::transform(sequence.buffers, layouts.begin(), &Buffer::layout);
  return layouts;
}

Returning returning_for(Download download) {
  if (download == Download::nothing) return Returning::nothing;
  return download == Download::for_output ? Returning::accepted : Returning::all;
}

}  // namespace

Stream::Stream(const Sequence& sequence, const RunConditions& conditions, const StreamSettings& settings, int device)
    : sequence_(sequence),
      conditions_(conditions),
      settings_(settings),
      device_(device),
      pool_(settings.pool_bytes, !settings.skips_device),
      retry_pool_(retry_pool_bytes(settings), !settings.skips_device),
      gates_(sequence.gates()),
      roles_(roles_of(sequence, settings.download)),
      layouts_(layouts_of(sequence)),
      histograms_(histogram_sources(sequence)),
      frame_{.roles = roles_.device(),
             .layouts = layouts_.device(),
             .histograms = histograms_.device(),
             .sums_layout = sums_layout_of(sequence),
             .returning = returning_for(settings.download)} {}

Streams::Streams(const Sequence& sequence, const RunConditions& conditions, const StreamSettings& settings)
    : sequence_(sequence), conditions_(conditions), settings_(settings), places_(settings.stream_count()) {}

Stream& Streams::of_feeder(int feeder) {
  const int device = settings_.devices[feeder % settings_.devices.size()];
  use_device(device);
  Place& place = places_[feeder % places_.size()];
  const std::scoped_lock lock(place.mutex);
  return place.stream ? *place.stream : place.stream.emplace(sequence_, conditions_, settings_, device);
}

}  // namespace winnow
