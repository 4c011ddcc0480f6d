#pragma once

#include "host/geometry/muon_tables.h"

namespace winnow {

/// `cabling` names the tile at each address of each board.
void read_muon(GeometryFile cabling, const MuonTables& tables, MuonGeometry& muon);

}  // namespace winnow
