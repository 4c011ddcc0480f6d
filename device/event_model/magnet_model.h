#pragma once

namespace winnow {

struct MagnetModel {};

}  // namespace winnow
