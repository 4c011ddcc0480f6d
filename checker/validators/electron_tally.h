#pragma once

#include <array>

#include "checker/statistics/curves.h"
#include "checker/truth/matching.h"

namespace winnow::checker {

/// How well the long tracks that point at the ECAL are identified as electrons, with no cut on the particles.
class ElectronTally {
 public:
  void add(const Matching& long_tracks);
  void merge(const ElectronTally& other);
  void summarise(Summary& summary) const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(rows_, curves_);
  }

 private:
  struct Row {
    Ratio identified;
    Distribution energy_over_p;

    void add(const ReconstructedTrack& track);

    template <class Archive>
    void serialize(Archive& archive) {
      archive(identified, energy_over_p);
    }
  };
  enum { electrons, electrons_from_b, pions, others, ghosts, row_count };

  std::array<Row, row_count> rows_;
  Curves curves_;
};

}  // namespace winnow::checker
