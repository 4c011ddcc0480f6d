#pragma once

#include <set>

#include "stream/event_planner.h"
#include "stream/objects/objects.h"

namespace winnow {

/// A sequence as it runs on saved objects: the steps that made those restore them, the steps that can make their tables
/// from those run again, and the rest do nothing.
class Replay {
 public:
  /// The objects were made by `saved_steps`. Throws if a line needs what was not saved, unless it is a shipped one that
  /// the file does not have.
  Replay(const Sequence& sequence, const std::vector<std::string>& saved_steps,
         const std::vector<std::string>& saved_lines, const std::set<std::string>& saved_names);

  const Sequence& sequence() const { return sequence_; }
  /// The lines that the sequence has lost for that reason.
  const std::vector<std::string>& left_out() const { return left_out_; }
  /// The columns that a replayed event has.
  const std::vector<ObjectColumn>& columns() const { return columns_; }
  /// Whether the step is run again. If not, what it made was saved, or is not needed.
  bool runs(const Step& step) const { return runs_[step.number]; }

  SavedEvent pack(const Objects& event) const;

 private:
  void find_saved(const std::vector<std::string>& saved_steps, const std::set<std::string>& saved_names);
  void choose_steps();
  bool is_saved(int buffer, std::string_view column) const;
  void choose_lines(const std::vector<std::string>& saved_lines);
  // These give what keeps a table from being read or a step or a line from running again, or an empty string.
  std::string lack_in(int index, bool is_for_generated_code) const;
  std::string lack_of(const Step& step) const;
  std::string lack_of(const LineInfo& line) const;

  Sequence sequence_;
  std::vector<std::string> left_out_;
  std::vector<ObjectColumn> saved_;
  std::vector<ObjectColumn> columns_;
  /// For each step: its number among the saved ones if it is restored, or else `none`.
  std::vector<int> saved_number_;
  std::vector<bool> runs_;
  /// For each buffer, whether it is restored or made again.
  std::vector<bool> is_there_;
};

}  // namespace winnow
