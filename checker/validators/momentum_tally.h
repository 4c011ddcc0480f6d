#pragma once

#include <array>

#include "checker/statistics/curves.h"
#include "checker/truth/matching.h"

namespace winnow::checker {

/// How well long tracks measure momentum, charge and impact parameter. Each long particle that is found counts once, by
/// its purest track.
class MomentumTally {
 public:
  void add(const Matching& long_tracks);
  void merge(const MomentumTally& other);
  void summarise(Summary& summary) const;
  Ratio wrong_charges() const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(bins_, curves_);
  }

 private:
  /// The lower edges of the bins in true momentum. The last bin has no upper edge.
  static constexpr std::array bin_starts_gev{0, 5, 10, 20, 50};

  struct Bin {
    Distribution relative_error;
    Ratio wrong_charge;
    Distribution pull;
    /// The distance in x and in y, in mm, between the track and the point where the particle was made.
    Distribution miss;
    Distribution miss_pull;

    void merge(const Bin& other);

    template <class Archive>
    void serialize(Archive& archive) {
      archive(relative_error, wrong_charge, pull, miss, miss_pull);
    }
  };

  std::array<Bin, bin_starts_gev.size()> bins_;
  Curves curves_;
};

}  // namespace winnow::checker
