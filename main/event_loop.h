// For the commands that study events one at a time, with all their tables.
#pragma once

#include <functional>

#include "integration/trigger/trigger.h"
#include "stream/feeder.h"

namespace winnow {

/// One thread's own trigger, whose properties it may change between runs.
struct Workbench {
  Workbench(const RunSettings& settings, const RunGeometry& geometry);

  /// Runs the sequence on one event.
  void run(RawEvent event, const std::function<void(const EventResult&)>& receive);

  Trigger trigger;
  Stream stream;
  Feeder feeder;
  /// Where the next run counts. Further runs of an event do not.
  Tally* tally = nullptr;
};

/// What is left to do with an event on the calling thread, in the order of the input.
using Sequel = std::function<void()>;

/// Calls `study` for each event of `settings.input`, on several threads. Damage, or an exception, ends the loop.
/// It prints the warnings, and returns the exit status that they call for.
int study_events(const RunSettings& settings, const std::function<Sequel(Workbench&, RawEvent)>& study);

}  // namespace winnow
