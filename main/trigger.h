#pragma once

#include <memory>

#include "device/event_model/conditions.h"
#include "main/run_settings.h"
#include "stream/staging.h"

namespace winnow {

/// A configured sequence with its conditions on the device: all that the streams of a run share.
struct Trigger {
  explicit Trigger(const RunSettings& settings);

  Sequence sequence;
  DeviceInfo device;
  std::unique_ptr<Conditions> conditions;
  Memory device_conditions;
  int stream_count;
  StreamSettings stream_settings;
};

}  // namespace winnow
