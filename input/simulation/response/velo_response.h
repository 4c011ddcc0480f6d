#pragma once

#include "device/conditions/velo_geometry.h"
#include "host/banks/owned_bank.h"
#include "input/detector/readout.h"
#include "input/random.h"
#include "input/simulation/imperfections/channel_faults.h"
#include "input/simulation/transport/passage.h"

namespace winnow {

/// Appends the super-pixel banks and the Retina banks. The links are to the Retina's clusters.
HitLinks read_out_velo(const VeloGeometry& velo, const ChannelFaults& faults, const Passages& passages, Readout readout,
                       Random& random, std::vector<OwnedBank>& banks);

}  // namespace winnow
