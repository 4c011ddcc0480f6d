// How the work is laid out on the devices.
#pragma once

#include <cstdint>
#include <vector>

#include "stream/sequence/sequence.h"

namespace winnow {

/// What comes back from the device beside the decisions and the sums.
enum class Download {
  nothing,
  /// The few tables that the output banks are made from, for accepted events.
  for_output,
  /// Every output of every event.
  tables,
};

struct StreamSettings {
  /// The default of `event_bytes`. It is the same on every back end, since it decides whether an enormous event is
  /// flagged.
  static constexpr std::size_t default_event_bytes = 128 << 20;

  int events_per_batch = 1;
  std::size_t pool_bytes = default_event_bytes;
  /// The memory that the tables of one event may take. It is at most `pool_bytes`.
  std::size_t event_bytes = default_event_bytes;
  /// Whether the events of a batch are in the pool together, or one after the other.
  bool runs_events_side_by_side = false;

  std::vector<int> devices{0};
  int streams_per_device = 1;
  /// The host threads that take turns at a stream. While the batch of one is in the kernels, the others stage and copy.
  int feeders_per_stream = 1;

  Download download = Download::nothing;
  bool make_digests = false;
  bool time_steps = false;
  /// To measure the host alone: nothing is copied or launched, and every event is rejected.
  bool skips_device = false;

  int stream_count() const { return static_cast<int>(devices.size()) * streams_per_device; }
  int feeder_count() const { return stream_count() * feeders_per_stream; }
};

/// What a user has asked for; 0 leaves the choice open.
struct StreamWishes {
  std::vector<int> devices{0};
  int streams = 0;
  int events_per_batch = 0;
  std::size_t pool_bytes = 0;
};

/// Chooses what the wishes leave open, so that the batches fill the device and each fits its pool.
StreamSettings choose_stream_settings(const Sequence& sequence, const DeviceInfo& device, int cores,
                                      const StreamWishes& wishes);

}  // namespace winnow
