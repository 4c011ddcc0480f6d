// Which particle made which signal behind the trackers. What a particle's decay or shower there makes counts as its
// own.
#pragma once

#include <cstdint>
#include <vector>

namespace winnow {

struct EcalLink {
  int particle;  // its index in the crossing's list
  int cell;
  float energy;  // MeV that it left in the cell
};

struct MuonLink {
  int particle;
  std::uint32_t pad;  // the tile ID of the pad that it struck
};

/// Both lists are in the order in which the particles were handed over.
struct OuterLinks {
  std::vector<EcalLink> ecal;
  std::vector<MuonLink> muon;
};

}  // namespace winnow
