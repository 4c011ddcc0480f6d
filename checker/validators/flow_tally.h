#pragma once

#include <string>
#include <vector>

#include "checker/statistics/figures.h"

namespace winnow::checker {

/// Where a signal is lost on its way through one line.
class FlowTally {
 public:
  FlowTally(std::string line, std::vector<std::string> stages);

  /// Counts an event that has passed so many of the first stages.
  void add(int stages_passed) { ++ended_at_.at(stages_passed); }
  void merge(const FlowTally& other);
  void summarise(Summary& summary) const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(ended_at_);
  }

 private:
  std::string line_;
  std::vector<std::string> stages_;
  std::vector<std::int64_t> ended_at_;
};

}  // namespace winnow::checker
