#pragma once

#include "device/event_model/calo.h"
#include "device/kernel/algorithm.h"

namespace winnow {

/// One row for each photon: the range of rows in which its partners are sought.
struct PhotonPartners : Table {
  WINNOW_TABLE(PhotonPartners, cluster_capacity);
  WINNOW_COLUMN(int, begin);
  WINNOW_COLUMN(int, end);
};

struct PairPhotons {
  WINNOW_ALGORITHM(PairPhotons, "Lists the pairs of photons");
  WINNOW_INPUT(Photons, photons);
  WINNOW_OUTPUT(Diphotons, diphotons, links(photon, photons));
  WINNOW_WORKSPACE(PhotonPartners, partners);

  WINNOW_PROPERTY(float, min_pt, 1 * GeV, "MeV", "Minimum transverse momentum of a pair");
  WINNOW_PROPERTY(float, min_seed_share, 0.5F, "", "Minimum fraction of each photon's cluster energy in its seed cell",
                  0, 1);
};

}  // namespace winnow
