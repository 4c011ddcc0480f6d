#pragma once

#include "integration/configuration.h"
#include "integration/run_geometry.h"
#include "stream/staging.h"

namespace winnow {

/// A configured sequence with its conditions on the device: all that the streams of a run share.
struct Trigger : Configuration {
  /// `geometry` must outlive it.
  Trigger(const RunSettings& settings, const RunGeometry& geometry);

  DeviceInfo device;
  RunConditions conditions;
  int stream_count;
  StreamSettings stream_settings;
};

}  // namespace winnow
