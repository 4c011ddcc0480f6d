#pragma once

#include "device/event_model/scifi_geometry.h"
#include "host/owned_bank.h"
#include "input/simulation/passage.h"
#include "input/simulation/strips.h"

namespace winnow {

/// Appends a bank of version 5 for each board. The clusters are in order, and those that overflow a link are lost.
HitLinks encode_scifi(std::span<const StripCluster> clusters, const ScifiGeometry& scifi,
                      std::vector<OwnedBank>& banks);

}  // namespace winnow
