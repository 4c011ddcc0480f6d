#pragma once

#include <functional>
#include <vector>

#include "device/backend/runtime.h"
#include "device/event_model/conditions.h"
#include "host/bank.h"

namespace winnow {

/// The conditions of every period, on the host and on the device, for all streams to share. Each event names its own
/// period, so conditions can change anywhere in a batch.
class RunConditions {
 public:
  /// Gives `none` for an event that fits no period. Any thread may call it.
  using Chooser = std::function<int(RawEvent)>;

  explicit RunConditions(
      std::vector<Conditions> periods, Chooser choose = [](RawEvent) { return 0; });

  int period_of(RawEvent event) const { return choose_(event); }
  const Conditions& operator[](int period) const { return periods_[period]; }
  const Conditions* on_device() const { return reinterpret_cast<const Conditions*>(device_.get()); }

 private:
  std::vector<Conditions> periods_;
  Chooser choose_;
  Memory device_;
};

}  // namespace winnow
