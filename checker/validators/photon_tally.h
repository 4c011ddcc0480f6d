#pragma once

#include <array>

#include "checker/statistics/curves.h"
#include "checker/statistics/peak.h"
#include "checker/truth/true_photons.h"

namespace winnow::checker {

/// How well photons that reach the ECAL unconverted are found, measured, and told apart.
class PhotonTally {
 public:
  void add(const ParticleTree& truth, const ReconstructedEvent& event, const EcalGeometry& ecal);
  void merge(const PhotonTally& other);
  void summarise(Summary& summary) const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(rows_, pairs_, curves_);
  }

 private:
  struct Row {
    Ratio found;
    Ratio well_measured;
    Distribution energy_error;  // relative, as is `cluster_error`
    Distribution cluster_error;

    template <class Archive>
    void serialize(Archive& archive) {
      archive(found, well_measured, energy_error, cluster_error);
    }
  };
  enum { soft, hard, hard_alone, row_count };
  enum { all_pairs, close_pairs, pair_row_count };

  void add_photon(const TruePhoton& photon, const ReconstructedEvent& event);
  void add_pi0(const TruePhoton& first, const TruePhoton& second, const ReconstructedEvent& event);

  std::array<Row, row_count> rows_;
  std::array<Peak, pair_row_count> pairs_;
  Curves curves_;
};

}  // namespace winnow::checker
