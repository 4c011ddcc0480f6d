#include "integration/trigger.h"

#include "host/geometry/read_geometry.h"

namespace winnow {
namespace {

RunConditions read_conditions(const Configuration& configuration, const RunGeometry& geometry) {
  std::vector<Conditions> periods(geometry.periods().size());
  for (std::size_t period = 0; period < periods.size(); ++period) {
    read_geometry(geometry.periods()[period].files, configuration.sequence.detectors(), periods[period]);
    configuration.parameters.fill(periods[period]);
  }
  return RunConditions(std::move(periods), [&geometry](RawEvent event) { return geometry.period_of(event); });
}

int given_or(std::int64_t given, int fallback) { return given != 0 ? static_cast<int>(given) : fallback; }

StreamSettings stream_settings_of(const RunSettings& settings, const DeviceInfo& device) {
  const int events_per_batch = given_or(settings.events_per_batch, device.default_events_per_batch);
  const std::size_t pool_megabytes = given_or(settings.pool_megabytes, 128);
  return {.events_per_batch = events_per_batch,
          .pool_bytes = pool_megabytes << 20,
          .events_per_pass = device.runs_events_side_by_side ? events_per_batch : 1};
}

}  // namespace

Trigger::Trigger(const RunSettings& settings, const RunGeometry& geometry)
    : Configuration(settings),
      geometry_key(geometry.key()),
      device(open_device(static_cast<int>(settings.device))),
      conditions(read_conditions(*this, geometry)),
      stream_count(given_or(settings.streams, device.default_streams)),
      stream_settings(stream_settings_of(settings, device)) {}

OutputFormat Trigger::output_format(Codec codec) const {
  return {sequence.lines, routing_bits_of(sequence.lines, routing_rules), key(), has_system_bits, codec};
}

StreamSettings Trigger::reporting_settings() const {
  StreamSettings settings = stream_settings;
  settings.download_reports = true;
  return settings;
}

}  // namespace winnow
