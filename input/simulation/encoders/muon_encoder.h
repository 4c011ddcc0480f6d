#pragma once

#include <span>
#include <vector>

#include "device/conditions/muon_geometry.h"
#include "host/banks/owned_bank.h"

namespace winnow {

struct MuonDigit {
  static constexpr int time_steps = 16;  // TDC steps in one crossing

  int channel;  // as MuonGeometry numbers them
  int time;

  auto operator<=>(const MuonDigit&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
};

/// Appends a bank for each board, of the version that the geometry calls for. The digits must be in order of their
/// channels.
void encode_muon(std::span<const MuonDigit> digits, const MuonGeometry& geometry, std::vector<OwnedBank>& banks);

}  // namespace winnow
