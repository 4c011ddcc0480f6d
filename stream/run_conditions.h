#pragma once

#include <functional>
#include <map>
#include <vector>

#include "device/conditions/conditions.h"
#include "host/banks/board_faults.h"
#include "stream/device_array.h"

namespace winnow {

/// The conditions of every period, on the host and on each device, for all streams to share. Each event names its own
/// period, so conditions can change anywhere in a batch.
class RunConditions {
 public:
  /// Gives `none` for an event that fits no period. Any thread may call it.
  using Chooser = std::function<int(const IndexedEvent&)>;

  /// Uploads the conditions to every device, and leaves the first one selected.
  explicit RunConditions(
      std::vector<Conditions> periods, Chooser choose = [](const IndexedEvent&) { return 0; },
      const std::vector<int>& devices = {0});

  int period_of(const IndexedEvent& event) const { return choose_(event); }
  const Conditions& operator[](int period) const { return periods_[period]; }
  const ExpectedBoards& boards(int period) const { return boards_[period]; }
  const Conditions* on_device(int device) const { return copies_.at(device).device(); }

 private:
  std::vector<Conditions> periods_;
  std::vector<ExpectedBoards> boards_;
  Chooser choose_;
  std::map<int, DeviceConstants<Conditions>> copies_;
};

}  // namespace winnow
