// A stream is a pool on a device, through which one batch goes at a time. `Feeder`s bring the batches.
#pragma once

#include <mutex>
#include <optional>

#include "device/kernel/batch_frame.h"
#include "stream/run_conditions.h"
#include "stream/stream_settings.h"

namespace winnow {

class Stream {
 public:
  struct Pool {
    Pool(std::size_t size, bool is_taken) : bytes(size), memory(allocate_on_device(is_taken ? size : 0)) {}

    std::size_t bytes;
    Memory memory;
    Turns turns;
  };

  /// The device must be selected. From here on the properties may change only with `Download::tables`, since otherwise
  /// a GPU repeats its first launches as a recorded graph.
  Stream(const Sequence& sequence, const RunConditions& conditions, const StreamSettings& settings, int device);

  const Sequence& sequence() const { return sequence_; }
  const RunConditions& conditions() const { return conditions_; }
  const StreamSettings& settings() const { return settings_; }
  int device() const { return device_; }

  Pool& pool() { return pool_; }
  /// A small pool, in which events that overflowed are run again while batches go on in the main one.
  Pool& retry_pool() { return retry_pool_; }
  /// A frame in which the part that describes the sequence is filled in.
  const BatchFrame& frame() const { return frame_; }
  /// `Sequence::gates`, on the device.
  const std::uint32_t* gates() const { return gates_.device(); }

 private:
  const Sequence& sequence_;
  const RunConditions& conditions_;
  StreamSettings settings_;
  int device_;
  Pool pool_;
  Pool retry_pool_;
  DeviceConstants<std::uint32_t> gates_;
  DeviceConstants<BufferRole> roles_;
  DeviceConstants<TableLayout> layouts_;
  DeviceConstants<HistogramSource> histograms_;
  BatchFrame frame_;
};

/// All streams of all devices. Each takes its memory when it is first asked for.
class Streams {
 public:
  Streams(const Sequence& sequence, const RunConditions& conditions, const StreamSettings& settings);

  const StreamSettings& settings() const { return settings_; }

  /// The stream for a feeder, whose number is below `feeder_count()`. Neighbours get different devices, and then
  /// different streams. Any thread may call it.
  Stream& of_feeder(int feeder);

 private:
  struct Place {
    std::mutex mutex;
    std::optional<Stream> stream;
  };

  const Sequence& sequence_;
  const RunConditions& conditions_;
  StreamSettings settings_;
  std::vector<Place> places_;
};

}  // namespace winnow
