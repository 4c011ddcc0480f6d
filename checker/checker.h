// Compares what the trigger reconstructed with the truth of a simulation. docs/checker.md explains the tables.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "checker/validators/electron_tally.h"
#include "checker/validators/flow_tally.h"
#include "checker/validators/mass_tally.h"
#include "checker/validators/momentum_tally.h"
#include "checker/validators/muon_tally.h"
#include "checker/validators/offline_candidates.h"
#include "checker/validators/photon_tally.h"
#include "checker/validators/signal_tally.h"
#include "checker/validators/track_tally.h"
#include "checker/validators/vertex_tally.h"
#include "host/banks/bank.h"
#include "host/reports/reconstructed_event.h"

namespace winnow {

struct Conditions;

/// What a sequence makes, and so what there is to check.
struct SequenceProducts {
  bool velo_tracks = false;
  bool upstream_tracks = false;
  bool seeds = false;
  bool long_tracks = false;
  bool downstream_tracks = false;
  bool primary_vertices = false;
  bool muon_ids = false;
  bool electron_ids = false;
  bool photons = false;
  /// The names of its lines, the error line included.
  std::span<const std::string> lines;
  /// An empty tally for each line whose flow is wanted.
  std::vector<checker::FlowTally> flows;
  /// How many offline candidates are to be judged.
  std::int64_t offline_candidates = 0;
};

class Checker {
 public:
  /// The names of the lines must outlive the checker.
  explicit Checker(const SequenceProducts& products);

  /// Throws std::runtime_error, and counts nothing, if the event's truth is absent or bad. An event that failed the
  /// event cut counts only for the lines' efficiencies.
  void add(std::span<const Bank> banks, const ReconstructedEvent& event, const Conditions& conditions,
           bool passed_event_cut = true);
  void add_flow(int flow, int stages_passed) { flows_.at(flow).add(stages_passed); }
  void add_offline(const checker::OfflineCandidates::OfEvent& candidates, const ReconstructedEvent& event) {
    offline_.add(candidates, event);
  }

  /// Adds the counts of a checker for the same products. The result does not depend on how the events were shared out.
  void merge(const Checker& other);
  /// `packed` and `merge_packed` do a `merge` between two processes of one build.
  std::string packed() const;
  void merge_packed(std::string bytes);
  template <class Archive>
  void serialize(Archive& archive);

  bool has_seen_signal() const { return !signal_.is_empty() || products_.offline_candidates != 0; }
  /// Signs that the figures mean nothing, one line each.
  std::vector<std::string> warnings() const;
  checker::Summary summary() const;

  /// A JSON object with the headline figures, every row under "tables", and the "curves".
  std::string json() const { return summary().json(); }

 private:
  void add_tracks(checker::TrackTally& tally, const checker::Matching& matching, std::span<const Bank> banks);
  bool has_menu() const { return products_.lines.size() > 1; }

  SequenceProducts products_;
  std::vector<checker::TrackTally> tracks_;
  checker::MomentumTally momentum_;
  checker::MuonTally muons_;
  checker::ElectronTally electrons_;
  checker::PhotonTally photons_;
  checker::VertexTally vertices_;
  checker::MassTally masses_;
  checker::SignalTally signal_;
  std::vector<checker::FlowTally> flows_;
  checker::OfflineTally offline_;
  /// The share of the hits on Velo tracks that the truth knows.
  checker::Ratio known_velo_hits_;
};

}  // namespace winnow
