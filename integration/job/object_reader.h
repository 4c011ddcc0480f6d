#pragma once

#include <set>

#include "integration/job/trigger_run.h"

namespace winnow {

/// Runs the trigger over its input a stretch at a time, for a caller that wants the objects of every event.
class ObjectReader : private TableSink<Objects> {
 public:
  /// Each warning is a note when it first holds, and again at the end of the input if its numbers have changed.
  ObjectReader(const RunSettings& settings, bool adds_truth, const Notices& notices);

  const Sequence& sequence() const { return run_.trigger().sequence; }

  /// The events of so many records, or nothing at the end. The output files are closed when the end is met.
  std::optional<Objects> next(std::int64_t records);

 private:
  void add(Objects& share, const JobEvent& event) const override;
  void take(Objects share) override { gathered_.append(share); }
  void warn_of(const std::vector<std::string>& lines);

  bool adds_truth_;
  Notices::Line note_;
  TriggerRun run_;
  std::vector<ObjectColumn> columns_;
  Objects gathered_;
  bool is_fresh_ = true;
  bool has_ended_ = false;
  std::set<std::string> given_warnings_;
};

}  // namespace winnow
