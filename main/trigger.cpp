#include "main/trigger.h"

#include "host/geometry/read_geometry.h"
#include "input/parameters.h"
#include "stream/properties.h"
#include "stream/stream.h"

namespace winnow {
namespace {

std::unique_ptr<Conditions> read_conditions(const RunSettings& settings, const GeometryFiles& geometry,
                                            const Sequence& sequence) {
  DetectorSet detectors;
  for (const Buffer& buffer : sequence.buffers) {
    if (buffer.kind == Buffer::Kind::banks) detectors.set(static_cast<int>(buffer.detector));
  }
  auto conditions = std::make_unique<Conditions>();
  read_geometry(geometry, detectors, *conditions);
  read_parameters(settings.parameter_folder, *conditions);
  return conditions;
}

int given_or(std::int64_t given, int fallback) { return given != 0 ? static_cast<int>(given) : fallback; }

StreamSettings stream_settings_of(const RunSettings& settings, const DeviceInfo& device) {
  const int events_per_batch = given_or(settings.events_per_batch, device.default_events_per_batch);
  const std::size_t pool_megabytes = given_or(settings.pool_megabytes, device.default_pool_megabytes);
  return {.events_per_batch = events_per_batch,
          .pool_bytes = pool_megabytes << 20,
          .events_per_pass = device.runs_events_side_by_side ? events_per_batch : 1};
}

}  // namespace

Sequence tuned_sequence(const RunSettings& settings) {
  std::vector<std::string> all = read_thresholds(settings.parameter_folder, settings.sequence).settings();
  all.insert(all.end(), settings.property_settings.begin(), settings.property_settings.end());
  return configure_sequence(settings.sequence, all);
}

Trigger::Trigger(const RunSettings& settings, const GeometryFiles& geometry)
    : sequence(tuned_sequence(settings)),
      device(open_device(static_cast<int>(settings.device))),
      conditions(read_conditions(settings, geometry, sequence)),
      device_conditions(upload_conditions(*conditions)),
      stream_count(given_or(settings.streams, device.default_streams)),
      stream_settings(stream_settings_of(settings, device)) {}

}  // namespace winnow
