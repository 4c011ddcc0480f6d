#pragma once

#include <span>
#include <string>
#include <vector>

#include "checker/statistics/curves.h"
#include "checker/truth/event_truth.h"
#include "host/truth/particle_tree.h"

namespace winnow::checker {

/// Which of an event's tracks are the signal's.
class SignalTracks {
 public:
  SignalTracks(std::span<const TreeParticle> signal, const EventTruth& truth,
               std::span<const ReconstructedTrack> tracks);

  /// Whether `tracks` is not empty, and each of them matches a charged daughter of the signal.
  bool holds(const std::vector<int>& tracks) const;

  /// Whether each charged daughter could be found as a long or a downstream track with 2 < η < 5.
  bool is_reconstructible;
  /// The pT and the proper lifetime of the decay's parent. The lifetime is 0 for one that does not fly.
  double parent_pt_gev = 0;
  double parent_lifetime_ps = 0;

 private:
  std::vector<bool> is_signal_;
};

/// How often each line keeps the decay that a sample was generated for.
class SignalTally {
 public:
  /// `lines` are the names of the menu's lines, by number.
  explicit SignalTally(std::span<const std::string> lines);

  void add(const SignalTracks& signal, const ReconstructedEvent& event);
  void merge(const SignalTally& other);
  void summarise(Summary& summary) const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(rows_, curves_);
  }

 private:
  struct Row {
    Ratio all_events;
    Ratio reconstructible;
    Ratio on_signal;

    template <class Archive>
    void serialize(Archive& archive) {
      archive(all_events, reconstructible, on_signal);
    }
  };

  std::string name_of(std::size_t row) const { return row < lines_.size() ? lines_[row] : "any line"; }

  std::span<const std::string> lines_;
  std::vector<Row> rows_;  // one for each line, and the last for any line
  Curves curves_;
};

/// The members of the signal's decay tree. There are none in minimum bias, or in a file without our own truth banks.
std::vector<TreeParticle> read_signal(std::span<const Bank> banks);

}  // namespace winnow::checker
