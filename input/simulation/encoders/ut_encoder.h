#pragma once

#include "device/conditions/ut_geometry.h"
#include "host/banks/owned_bank.h"
#include "input/detector/readout.h"
#include "input/simulation/response/strips.h"
#include "input/simulation/transport/passage.h"

namespace winnow {

/// Appends a bank for each board: of clusters, or for Run 3 of strips. A channel is a strip, counted through all slots.
HitLinks encode_ut(std::span<const StripCluster> clusters, const UtGeometry& ut, Readout readout,
                   std::vector<OwnedBank>& banks);

}  // namespace winnow
