#pragma once

#include "stream/objects/objects.h"
#include "stream/run_conditions.h"

namespace winnow {

/// Runs a sequence's lines on saved objects, after the steps that make their candidates from those.
class Replay {
 public:
  /// `saved_steps` are the names of the steps that made the objects. Throws if a line needs what was not saved.
  Replay(const Sequence& sequence, const Conditions& conditions, const std::vector<std::string>& saved_steps);

  /// Gives one event with all its columns, and with the new decisions.
  Objects run(const Objects& event);
  /// Whether the step runs again. If not, what it made was saved, or is not needed.
  bool runs(const Step& step) const { return runs_[step.wiring.step]; }

 private:
  void choose_steps();
  EventState first_state(const EventState& saved) const;
  EventResult run_once(const Objects& event, const std::vector<int>& rows);

  const Sequence& sequence_;
  RunConditions conditions_;
  std::vector<ObjectColumn> saved_;
  std::vector<ObjectColumn> all_;
  /// For each step: its bit in the saved mask, if the saved objects stand in for it, and whether it runs again.
  std::vector<StepMask> saved_bit_;
  std::vector<bool> runs_;

  std::size_t bytes_ = 0;
  Memory host_{nullptr, nullptr};
  Memory device_{nullptr, nullptr};
  std::vector<std::byte*> tables_;
  IndexedEvent no_banks_;
  Queue queue_;
};

}  // namespace winnow
