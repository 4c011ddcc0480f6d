#pragma once

#include <array>

#include "checker/statistics/curves.h"
#include "checker/truth/matching.h"

namespace winnow::checker {

/// How well long tracks are identified as muons, with no cut on the particles.
class MuonTally {
 public:
  void add(const Matching& long_tracks);
  void merge(const MuonTally& other);
  void summarise(Summary& summary) const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(rows_, curves_);
  }

 private:
  enum Row {
    among_all,
    among_found,
    efficiency,
    from_strange,
    from_b,
    fast_muons,
    misidentification,
    fast_pions,
    ghosts,
    row_count
  };

  std::array<Ratio, row_count> rows_;
  Curves curves_;
};

}  // namespace winnow::checker
