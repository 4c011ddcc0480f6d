#pragma once

#include "device/conditions/scifi_geometry.h"
#include "host/banks/owned_bank.h"
#include "input/simulation/response/strips.h"
#include "input/simulation/transport/passage.h"

namespace winnow {

/// Appends a bank for each board: of version 8 with a link map, and else of version 6. The clusters are
/// in order, and those that overflow a link are lost.
HitLinks encode_scifi(std::span<const StripCluster> clusters, const ScifiGeometry& scifi,
                      std::vector<OwnedBank>& banks);

}  // namespace winnow
