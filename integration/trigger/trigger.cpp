#include "integration/trigger/trigger.h"

#include <algorithm>

#include "host/geometry/read_geometry.h"
#include "stream/results/reports.h"

namespace winnow {
namespace {

RunConditions read_conditions(const Configuration& configuration, const RunGeometry& geometry,
                              const RunSettings& settings) {
  std::vector<Conditions> periods(geometry.periods().size());
  for (std::size_t period = 0; period < periods.size(); ++period) {
    read_geometry(geometry.periods()[period].files, configuration.sequence.detectors(), periods[period]);
    configuration.parameters.fill(periods[period]);
  }
  return RunConditions(
      configuration.sequence, std::move(periods), configuration.weights(settings.allows_untrained),
      [&geometry](const IndexedEvent& event) { return geometry.period_of(event); }, settings.devices);
}

DeviceInfo open_devices(const std::vector<int>& devices) {
  DeviceInfo first = open_device(devices.front());
  for (const int index : std::span(devices).subspan(1)) {
    const DeviceInfo other = open_device(index);
    first.free_bytes = std::min(first.free_bytes, other.free_bytes);
    if (first.hardware.find(other.hardware) == std::string::npos) first.hardware += " and " + other.hardware;
  }
  return first;
}

StreamWishes wishes_in(const RunSettings& settings) {
  return {.devices = settings.devices,
          .streams = static_cast<int>(settings.streams),
          .events_per_batch = static_cast<int>(settings.events_per_batch),
          .pool_bytes = static_cast<std::size_t>(settings.pool_megabytes) << 20};
}

}  // namespace

Trigger::Trigger(const RunSettings& settings, const RunGeometry& geometry)
    : Configuration(settings),
      geometry_key(geometry.key()),
      device(open_devices(settings.devices)),
      conditions(read_conditions(*this, geometry, settings)),
      stream_settings(choose_stream_settings(sequence, device, usable_cores(), wishes_in(settings))) {
  std::ranges::copy(notes_on_geometry(settings.geometry_folder), std::back_inserter(notes));
}

OutputFormat Trigger::output_format(Codec codec) const {
  const Conventions conventions = has_system_bits ? Conventions::from_2024 : Conventions::of_2023;
  return {.line_names = sequence.lines,
          .ids = {sequence.lines, conventions, encoding_key},
          .routing_bits = routing_bits_of(sequence.lines, routing_rules),
          .tck = tck.value_or(key()),
          .conventions = conventions,
          .codec = codec,
          .extra_names = has_system_bits ? extra_names(sequence) : std::vector<std::string>{}};
}

StreamSettings Trigger::settings_for(Download download) const {
  StreamSettings settings = stream_settings;
  settings.download = download;
  return settings;
}

}  // namespace winnow
