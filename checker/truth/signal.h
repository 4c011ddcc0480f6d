// The decay that a sample was generated for, and what the trigger found of it.
#pragma once

#include <span>
#include <vector>

#include "checker/truth/event_truth.h"
#include "host/truth/particle_tree.h"

namespace winnow::checker {

struct SignalMember : TreeParticle {
  /// The index of its mother among the members, or `none` for the head.
  int mother = none;
  double mass = 0;
  /// Where it decayed, and after what proper time. A particle of the final state keeps its origin and 0.
  std::array<float, 3> end;
  double lifetime_ps = 0;

  bool is_charged_daughter() const { return !has_decayed && charge != 0; }
};

/// The members of the signal's decay tree, mothers first. There are none in minimum bias, or in a file without our own
/// truth banks.
std::vector<SignalMember> read_signal(std::span<const Bank> banks);

/// Which of an event's tracks and photons belong to one decay.
class DecayObjects {
 public:
  explicit DecayObjects(const ReconstructedEvent& event);

  /// Whether the candidate is made of the decay's objects alone. A line that it fires is triggered on signal, TOS.
  bool holds(const Constituents& candidate) const;
  /// Whether it is made of other objects alone. The line is then triggered independently of the signal, TIS.
  bool is_foreign(const Constituents& candidate) const;

  /// For each track and photon, the index of the daughter that it stands for, or `none`.
  std::vector<int> daughter_of_track;
  std::vector<int> daughter_of_photon;
};

class FoundSignal : public DecayObjects {
 public:
  FoundSignal(std::span<const Bank> banks, const EventTruth& truth, const ReconstructedEvent& event,
              const EcalGeometry& ecal);

  /// It is empty in minimum bias.
  std::vector<SignalMember> members;
  /// Whether each charged daughter has 2 < η < 5, and whether each could also be found as a long or a downstream track.
  bool is_in_acceptance = true;
  bool is_reconstructible = true;
  int charged_daughters = 0;
  /// Those of them that have a long or a downstream track.
  int found_daughters = 0;

 private:
  void match_tracks(const EventTruth& truth, const ReconstructedEvent& event);
  void match_photons(ParticleTree tree, const ReconstructedEvent& event, const EcalGeometry& ecal);
  int index_of(std::int32_t key) const;
};

}  // namespace winnow::checker
