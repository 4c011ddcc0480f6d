#pragma once

#include <deque>
#include <functional>
#include <set>
#include <utility>

#include "integration/trigger/trigger.h"
#include "stream/feeder.h"
#include "stream/objects/objects.h"

namespace winnow {

/// Runs the trigger over its input a stretch at a time, for a caller that wants the objects of every event.
class ObjectReader {
 public:
  ObjectReader(const RunSettings& settings, bool adds_truth);

  const Sequence& sequence() const { return trigger_.sequence; }

  /// The events of so many records, or nothing at the end. `between_rounds` may throw, to give up.
  std::optional<Objects> next(std::int64_t records, const std::function<void()>& between_rounds);
  /// The messages about the bytes that were skipped since the last call.
  std::vector<std::string> take_damage() { return std::exchange(damage_, {}); }
  /// Each is given when it first holds, and at the end of the input again if its numbers have changed.
  std::vector<std::string> take_warnings();

 private:
  struct Worker {
    explicit Worker(Stream& stream) : feeder(stream) {}

    RecordBatch records;
    Feeder feeder;
    std::optional<Tally> tally;
  };

  Objects no_event() const;
  Objects process(Worker& worker) const;

  bool adds_truth_;
  bool is_fresh_ = true;
  std::int64_t records_left_;
  std::vector<std::string> damage_;
  MdfReader reader_;
  RunGeometry geometry_;
  Trigger trigger_;
  std::vector<ObjectColumn> columns_;
  Tally tally_;
  std::set<std::string> given_warnings_;
  Streams streams_;
  std::deque<Worker> workers_;
};

}  // namespace winnow
