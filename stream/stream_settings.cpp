#include "stream/stream_settings.h"

#include <algorithm>

#include "stream/memory_plan.h"

namespace winnow {
namespace {

/// A pool's size over that of a batch of average events. Tables of combinations make the mean plan larger than that of
/// the mean event, and batches scatter about that.
constexpr double pool_margin = 1.5;
/// The share of a card's free memory that pools may take. The rest is for raw banks, results, retries and the
/// conditions.
constexpr double share_for_pools = 0.6;
/// The number of hardware queues on a card. Each feeder uses one.
constexpr int max_feeders_per_device = 32;

/// The feeders for each stream: enough that every core can stage while every stream runs.
int feeders_for(int cores, int devices, int streams_per_device) {
  const int streams = devices * streams_per_device;
  return std::max(2, std::min((cores + streams - 1) / streams + 1, max_feeders_per_device / streams_per_device));
}

}  // namespace

StreamSettings choose_stream_settings(const Sequence& sequence, const DeviceInfo& device, int cores,
                                      const StreamWishes& wishes) {
  const std::size_t event_bytes = wishes.pool_bytes != 0 ? wishes.pool_bytes : StreamSettings::default_event_bytes;
  StreamSettings settings{
      .events_per_batch = wishes.events_per_batch != 0 ? wishes.events_per_batch : device.default_events_per_batch,
      .pool_bytes = event_bytes,
      .event_bytes = event_bytes,
      .runs_events_side_by_side = device.runs_events_side_by_side,
      .devices = wishes.devices,
      .streams_per_device = wishes.streams != 0 ? wishes.streams : device.default_streams};
  if (!device.runs_events_side_by_side) return settings;

  settings.feeders_per_stream =
      feeders_for(cores, static_cast<int>(wishes.devices.size()), settings.streams_per_device);
  const auto share = [](double part, std::size_t bytes) {
    return static_cast<std::size_t>(part * static_cast<double>(bytes));
  };
  const std::size_t per_event = share(pool_margin, MemoryPlan(sequence).place(typical_table_bytes(sequence))) + 1;
  if (wishes.pool_bytes == 0) {
    const std::size_t affordable =
        device.free_bytes != 0 ? share(share_for_pools, device.free_bytes) / settings.streams_per_device : SIZE_MAX;
    settings.pool_bytes = std::max(std::min(settings.events_per_batch * per_event, affordable), event_bytes);
  }
  if (wishes.events_per_batch == 0)
    settings.events_per_batch =
        static_cast<int>(std::clamp<std::size_t>(settings.pool_bytes / per_event, 1, settings.events_per_batch));
  return settings;
}

}  // namespace winnow
