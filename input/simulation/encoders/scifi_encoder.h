#pragma once

#include "device/conditions/scifi_geometry.h"
#include "host/banks/owned_bank.h"
#include "input/simulation/response/strips.h"
#include "input/simulation/transport/passage.h"

namespace winnow {

struct ScifiLink {
  int board = none;
  int number = 0;
};

/// The board and link that read each SiPM. Without a link map, a SiPM belongs to the last board that starts at or
/// before it.
std::vector<ScifiLink> links_by_sipm(const ScifiGeometry& scifi);

/// Appends a bank for each board: of version 8 with a link map, and else of version 6. The clusters are
/// in order, and those that overflow a link are lost.
HitLinks encode_scifi(std::span<const StripCluster> clusters, const ScifiGeometry& scifi,
                      std::vector<OwnedBank>& banks);

}  // namespace winnow
