#pragma once

namespace winnow {

struct MuonGeometry {};

}  // namespace winnow
