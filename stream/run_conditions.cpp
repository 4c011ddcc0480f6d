#include "stream/run_conditions.h"

#include <cstring>

namespace winnow {

RunConditions::RunConditions(std::vector<Conditions> periods, Chooser choose)
    : periods_(std::move(periods)),
      choose_(std::move(choose)),
      device_(allocate_on_device(periods_.size() * sizeof(Conditions))) {
  const Memory pinned = allocate_pinned(sizeof(Conditions));
  Queue queue;
  for (std::size_t period = 0; period < periods_.size(); ++period) {
    std::memcpy(pinned.get(), &periods_[period], sizeof(Conditions));
    queue.upload(device_.get() + period * sizeof(Conditions), pinned.get(), sizeof(Conditions));
    queue.wait();
  }
}

}  // namespace winnow
