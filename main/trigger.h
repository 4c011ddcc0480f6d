#pragma once

#include <memory>

#include "device/event_model/conditions.h"
#include "host/geometry/geometry_files.h"
#include "main/run_settings.h"
#include "stream/staging.h"

namespace winnow {

/// With its own property values, then its tuned thresholds, and then the user's settings.
Sequence tuned_sequence(const RunSettings& settings);

/// A configured sequence with its conditions on the device: all that the streams of a run share.
struct Trigger {
  Trigger(const RunSettings& settings, const GeometryFiles& geometry);

  Sequence sequence;
  DeviceInfo device;
  std::unique_ptr<Conditions> conditions;
  Memory device_conditions;
  int stream_count;
  StreamSettings stream_settings;
};

}  // namespace winnow
