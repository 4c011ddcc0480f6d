#pragma once

#include "device/event_model/calo.h"
#include "device/event_model/impact_parameters.h"
#include "device/event_model/particles.h"
#include "device/kernel/algorithm.h"

namespace winnow {

/// One row for each track, and then one for each photon.
struct JetMembers : Table {
  WINNOW_TABLE(JetMembers, cluster_capacity);
  WINNOW_COLUMN(float, pt);  // 0 once it is in a jet
  WINNOW_COLUMN(float, eta);
  WINNOW_COLUMN(float, phi);
  WINNOW_COLUMN(int, primary_vertex);
  /// Of pT, and of pT times the distance from the seed in η and φ. They are whole MeV, so their order does not matter.
  WINNOW_ARRAY(int, sums, 3);
};

struct FindConeJets {
  WINNOW_ALGORITHM(FindConeJets, "Adds up the tracks and photons in fixed cones around the hardest tracks");
  WINNOW_INPUT(FittedTracks, tracks);
  WINNOW_INPUT(ImpactParameters, impacts, follows(tracks));
  WINNOW_OPTIONAL_INPUT(Photons, photons);
  WINNOW_OUTPUT(Particles, jets, own_rows);
  WINNOW_WORKSPACE(JetMembers, members);
  WINNOW_PROPERTY(float, radius, 0.5F, "", "Radius of a cone in η and φ", 0, 1);
  WINNOW_PROPERTY(int, max_jets, 4, "", "Maximum number of jets", 1, 32);
};

}  // namespace winnow
