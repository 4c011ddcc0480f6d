#pragma once

#include "integration/job/sink.h"
#include "integration/trigger/trigger.h"
#include "stream/objects/object_file.h"

namespace winnow {

/// The file of --save-objects.
class SavedObjects : public TableSink<Objects> {
 public:
  SavedObjects(const RunSettings& settings, const Trigger& trigger)
      : writer_(settings.objects_file, trigger.sequence, trigger.text(), settings.object_bounds,
                settings.control_share.value_or(usual_control_share), settings.devices.front()) {}

  /// Returns where the objects are.
  std::string close() { return writer_.close(); }

 private:
  static constexpr double usual_control_share = 0.01;

  void add(Objects& share, const JobEvent& event) const override {
    if (event.result.state.is_accepted()) share.append(Objects::of(event.result, writer_.columns()));
  }
  void take(Objects share) override { writer_.add(share); }

  ObjectWriter writer_;
};

}  // namespace winnow
