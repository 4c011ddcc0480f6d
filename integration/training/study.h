#pragma once

#include "integration/job/mdf_source.h"
#include "integration/job/notices.h"
#include "integration/job/sink.h"
#include "integration/trigger/trigger.h"

namespace winnow {

/// A job that learns from a sample, and so must have all of it: damage, an event of another geometry or a request to
/// stop ends it with an exception.
class Study {
 public:
  explicit Study(const RunSettings& settings);

  const RunGeometry& geometry() const { return geometry_; }
  /// Its properties may change until `run`.
  Trigger& trigger() { return trigger_; }

  /// Gives the sample to `sink`, with one worker for each stream, and then notes the warnings. Returns the number of
  /// flagged events.
  std::int64_t run(Sink& sink, const Notices& notices);

 private:
  std::string input_;
  MdfSource source_;
  RunGeometry geometry_;
  Trigger trigger_;
};

}  // namespace winnow
