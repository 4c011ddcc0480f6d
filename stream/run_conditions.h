#pragma once

#include <functional>
#include <map>
#include <vector>

#include "device/conditions/conditions.h"
#include "host/banks/board_faults.h"
#include "stream/device_array.h"
#include "stream/sequence/sequence.h"

namespace winnow {

/// The conditions of every period, for all streams to share. Each event names its own period, so they can change
/// anywhere in a batch. A device has those that the sequence declares, and periods share the ones that are equal.
class RunConditions {
 public:
  /// Gives `none` for an event that fits no period. Any thread may call it.
  using Chooser = std::function<int(const IndexedEvent&)>;
  /// Gives the numbers of a `Network`, in the order of its members.
  using Weights = std::function<std::vector<float>(const NetworkUse&)>;

  /// It leaves the first device selected.
  RunConditions(
      const Sequence& sequence, std::vector<Conditions> periods, const Weights& weights_of,
      Chooser choose = [](const IndexedEvent&) { return 0; }, const std::vector<int>& devices = {0});

  int period_of(const IndexedEvent& event) const { return choose_(event); }
  const Conditions& operator[](int period) const { return periods_[period]; }
  const ExpectedBoards& boards(int period) const { return boards_[period]; }
  std::size_t bytes_on_device() const { return bytes_; }
  /// Tells the pass where they are on this device.
  void add_to(Pass& pass, int device) const;

 private:
  struct Copy {
    DeviceConstants<std::byte> values;
    DeviceConstants<std::uint32_t> blocks;
  };

  std::vector<Conditions> periods_;
  std::vector<ExpectedBoards> boards_;
  Chooser choose_;
  int count_;
  std::size_t bytes_ = 0;
  std::map<int, Copy> copies_;
};

}  // namespace winnow
