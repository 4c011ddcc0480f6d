// winnow's own banks. LHCb's programs fail on a type that they do not know, so in a file each lies inside a TestDet
// bank, behind a mark. docs/simulation.md has the layout.
#pragma once

#include <vector>

#include "host/banks/owned_bank.h"

namespace winnow {

/// The bank of ours that this one carries. Any other bank comes back as it is.
Bank unwrapped(const Bank& bank);

/// Replaces each bank of ours by one that carries it. The result holds their bodies, so it must outlive `banks`.
[[nodiscard]] std::vector<OwnedBank> wrap_own_banks(std::span<Bank> banks);

}  // namespace winnow
