#pragma once

#include "host/mdf_output.h"
#include "integration/configuration.h"
#include "integration/run_geometry.h"
#include "stream/staging.h"

namespace winnow {

/// A configured sequence with its conditions on the device: all that the streams of a run share.
struct Trigger : Configuration {
  /// `geometry` must outlive it.
  Trigger(const RunSettings& settings, const RunGeometry& geometry);

  OutputFormat output_format(Codec codec = Codec::plain) const;
  /// Of a stream whose results go into output banks.
  StreamSettings reporting_settings() const;

  std::uint32_t geometry_key;
  DeviceInfo device;
  RunConditions conditions;
  int stream_count;
  StreamSettings stream_settings;
};

}  // namespace winnow
