#include "stream/run_conditions.h"

namespace winnow {

RunConditions::RunConditions(std::vector<Conditions> periods, Chooser choose, const std::vector<int>& devices)
    : periods_(std::move(periods)), boards_(periods_.begin(), periods_.end()), choose_(std::move(choose)) {
  for (const int device : devices) {
    use_device(device);
    copies_.try_emplace(device, periods_);
  }
  use_device(devices.front());
}

}  // namespace winnow
