// The muon geometry seen from a particle's side: which pad lies at a point, and which channels read it.
#pragma once

#include <array>
#include <vector>

#include "host/geometry/muon_tables.h"
#include "input/simulation/transport/leaving_particle.h"

namespace winnow {

class MuonPads {
 public:
  struct Pad {
    MuonGeometry::Tile tile;
    /// The channels of the pad's two strips, or its own channel and `none` if it is read out directly.
    std::array<int, 2> channels;
  };

  struct Station {
    double z;
    /// Half the size of the hole for the beam. Region r reaches from 2^r to 2^(r+1) times as far.
    double hole_x;
    double hole_y;
  };

  MuonPads(const MuonTables& tables, const MuonGeometry& geometry);

  const Station& station(int number) const { return stations_[number]; }

  /// The pad that the particle's straight line meets. Null in the hole and beyond the edge.
  const Pad* find(int station, const LeavingParticle& particle) const;

 private:
  void measure(int station);
  const Pad& pad(const MuonTileAddress& address) const;

  std::array<Station, muon_stations> stations_{};
  std::array<MuonGrid, all_muon_regions> grids_{};
  std::array<std::vector<Pad>, all_muon_regions> pads_;
};

}  // namespace winnow
