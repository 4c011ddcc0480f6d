#pragma once

#include "device/conditions/ecal_geometry.h"
#include "device/event_model/calo.h"
#include "device/event_model/ecal_digits.h"
#include "device/kernel/algorithm.h"

namespace winnow {

/// One row for each track whose E/p could be an electron's.
struct ElectronFeatures : Table {
  static constexpr TableInfo info{.is_internal = true};

  WINNOW_TABLE(ElectronFeatures, long_track_capacity);
  WINNOW_COLUMN(int, track);
  WINNOW_FEATURES(
      "log_inverse_p core_over_p nearest_over_p rim_over_p fourth_cell_over_p cluster_over_p inward_x inward_y cell_dx "
      "cell_dy log_cell_size log_noise_over_p radiated_share chi2_per_ndf");
};

struct IdentifyElectrons {
  WINNOW_ALGORITHM(IdentifyElectrons, "Picks electrons by E/p and then by a network, and adds their bremsstrahlung");
  WINNOW_INPUT(LongTracks, tracks);
  WINNOW_INPUT(FittedTracks, fitted, follows(tracks));
  WINNOW_INPUT(CaloMatches, matches, follows(tracks), links(cluster, clusters));
  WINNOW_INPUT(EcalDigits, digits);
  WINNOW_INPUT(CaloClusters, clusters);
  WINNOW_OPTIONAL_INPUT(Bremsstrahlung, bremsstrahlung, follows(tracks.velo_track));
  WINNOW_OUTPUT(ElectronIds, electron_ids, follows(tracks));
  WINNOW_OUTPUT(ElectronScores, electron_scores, follows(tracks));
  WINNOW_OUTPUT(ElectronFeatures, electron_features, links(track, tracks));
  WINNOW_CONDITION(EcalGeometry, ecal_geometry);
  WINNOW_CONDITION(EcalNoise, ecal_noise);
  WINNOW_NETWORK(network, electron_features, 24, .name = "electrons", .label = "is_electron",
                 .weighting = "by_class_at_each_momentum");

  WINNOW_PROPERTY(float, min_energy_over_p, 0.4F, "",
                  "Minimum E/p, with the energy of the 2×2 cells nearest to the track");
  WINNOW_PROPERTY(float, min_probability, 0.5F, "",
                  "Minimum electron probability, for a prior of one half among the tracks that pass the E/p cut", 0, 1);
  WINNOW_PROPERTY(float, min_bremsstrahlung_et, 75 * MeV, "MeV",
                  "Minimum transverse energy of recovered bremsstrahlung; less is taken for pile-up");
};

}  // namespace winnow
