#pragma once

#include <span>
#include <string>
#include <vector>

#include "checker/statistics/curves.h"
#include "checker/truth/signal.h"

namespace winnow::checker {

/// Why each line fired in an event, as seen from one decay. The last entry is for any line.
struct LineVerdicts {
  struct Verdict {
    bool has_fired = false;
    bool is_on_signal = false;
    bool is_independent = false;
  };

  LineVerdicts(std::size_t line_count, const DecayObjects& decay, const ReconstructedEvent& event);

  std::vector<Verdict> of_line;
};

/// How often each line keeps the decay that a sample was generated for.
class SignalTally {
 public:
  /// `lines` are the names of the menu's lines, by number.
  explicit SignalTally(std::span<const std::string> lines);

  void add(const FoundSignal& signal, const ReconstructedEvent& event);
  void merge(const SignalTally& other);
  void summarise(Summary& summary) const;
  bool is_empty() const { return rows_.back().all_events.denominator == 0; }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(rows_, curves_);
  }

 private:
  struct Row {
    Ratio all_events;
    Ratio reconstructible;
    Ratio on_signal;
    Ratio independent;

    template <class Archive>
    void serialize(Archive& archive) {
      archive(all_events, reconstructible, on_signal, independent);
    }
  };

  std::string name_of(std::size_t row) const { return row < lines_.size() ? lines_[row] : "any line"; }

  std::span<const std::string> lines_;
  std::vector<Row> rows_;  // one for each line, and the last for any line
  Curves curves_;
};

}  // namespace winnow::checker
