#pragma once

#include "host/reports/mdf_output.h"
#include "integration/trigger/configuration.h"
#include "integration/trigger/run_geometry.h"
#include "stream/run_conditions.h"
#include "stream/stream_settings.h"

namespace winnow {

/// A configured sequence with its conditions on the device: all that the streams of a run share.
struct Trigger : Configuration {
  /// `geometry` must outlive it.
  Trigger(const RunSettings& settings, const RunGeometry& geometry);

  OutputFormat output_format(Codec codec = Codec::plain) const;
  StreamSettings settings_for(Download download) const;

  std::uint32_t geometry_key;
  /// The first, with the least free memory of all.
  DeviceInfo device;
  RunConditions conditions;
  StreamSettings stream_settings;
};

}  // namespace winnow
