#pragma once

#include <vector>

#include "checker/statistics/curves.h"
#include "checker/truth/matching.h"

namespace winnow::checker {

/// Efficiencies, clones and ghosts of one type of track.
class TrackTally {
 public:
  explicit TrackTally(TrackType type);

  void add(const Matching& event);
  void merge(const TrackTally& other);
  void summarise(Summary& summary) const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(rows_, ghosts_, fast_ghosts_, malformed_, curves_);
  }

  TrackType type() const { return type_; }
  Ratio malformed() const { return malformed_; }

 private:
  struct Row {
    Ratio efficiency;
    Mean event_efficiency;
    Ratio clones;
    Mean purity;
    Mean hit_efficiency;

    template <class Archive>
    void serialize(Archive& archive) {
      archive(efficiency, event_efficiency, clones, purity, hit_efficiency);
    }
  };

  void add_particles(const Matching& event);
  void add_to_curves(const Matching& event);
  void summarise_efficiencies(Summary& summary) const;
  void summarise_ghosts(Summary& summary) const;

  TrackType type_;
  std::vector<Row> rows_;  // one for each category
  Ratio ghosts_;
  Ratio fast_ghosts_;
  Ratio malformed_;
  Curves curves_;
};

}  // namespace winnow::checker
