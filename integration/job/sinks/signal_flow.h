// Follows a signal through a line: from the acceptance, over its tracks and its candidate, to each cut.
#pragma once

#include <mutex>

#include "checker/truth/signal.h"
#include "checker/validators/flow_tally.h"
#include "integration/job/sink.h"
#include "integration/trigger/trigger.h"

namespace winnow {

class SignalFlow {
 public:
  /// Follows the lines in `settings.flow_lines`. Throws UsageError. All arguments must outlive it.
  SignalFlow(const RunSettings& settings, const RunGeometry& geometry, const Sequence& sequence);
  ~SignalFlow();

  std::vector<checker::FlowTally> empty_tallies() const;
  /// For each line, the number of stages that the signal has passed. Several threads may call it at once.
  std::vector<int> stages_passed(const JobEvent& event, const checker::FoundSignal& signal) const;

 private:
  struct Route;
  class Rerun;

  int stages_passed(const Route& route, const JobEvent& event, const checker::FoundSignal& signal, Rerun& rerun) const;

  const RunSettings& settings_;
  const RunGeometry& geometry_;
  const Sequence& sequence_;
  std::vector<Route> routes_;
  mutable std::mutex mutex_;
  mutable std::vector<std::unique_ptr<Rerun>> idle_;
};

}  // namespace winnow
