#pragma once

#include <array>

#include "checker/statistics/curves.h"
#include "checker/statistics/peak.h"
#include "checker/truth/matching.h"

namespace winnow::checker {

/// The masses of J/ψ → μμ and ee, D⁰ → Kπ, Ks → ππ and Λ → pπ, from the long tracks of true pairs of daughters.
class MassTally {
 public:
  static constexpr int peak_count = 6;

  void add(const Matching& long_tracks);
  void merge(const MassTally& other);
  void summarise(Summary& summary) const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(peaks_, curves_);
  }

 private:
  std::array<Peak, peak_count> peaks_;
  Curves curves_;
};

}  // namespace winnow::checker
