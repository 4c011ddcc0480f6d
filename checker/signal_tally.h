#pragma once

#include <span>
#include <string>
#include <vector>

#include "checker/figures.h"
#include "checker/matching.h"
#include "host/particle_tree.h"

namespace winnow::checker {

/// How often each line keeps the decay that a sample was generated for.
class SignalTally {
 public:
  /// The names of the menu, by the lines' numbers.
  explicit SignalTally(std::span<const std::string> lines);

  /// `signal` is not empty. `matchings` are of `event`'s tracks, one for each type.
  void add(std::span<const TreeParticle> signal, std::span<const TrueParticle> particles,
           std::span<const Matching> matchings, const ReconstructedEvent& event);
  void merge(const SignalTally& other);
  void summarise(Summary& summary) const;

 private:
  struct Row {
    Ratio all_events;
    Ratio reconstructible;
    Ratio on_signal;
  };

  std::span<const std::string> lines_;
  std::vector<Row> rows_;  // one for each line, and the last for any line
};

/// The members of the signal's decay tree. There are none in minimum bias, or in a file without our own truth banks.
std::vector<TreeParticle> read_signal(std::span<const Bank> banks);

}  // namespace winnow::checker
