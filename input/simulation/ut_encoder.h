#pragma once

#include "device/event_model/ut_geometry.h"
#include "host/owned_bank.h"
#include "input/detector/readout.h"
#include "input/simulation/passage.h"
#include "input/simulation/strips.h"

namespace winnow {

/// Appends a bank for each board: of clusters, or for Run 3 of strips. A channel is a strip, counted through all slots.
HitLinks encode_ut(std::span<const StripCluster> clusters, const UtGeometry& ut, Readout readout,
                   std::vector<OwnedBank>& banks);

}  // namespace winnow
