// A tally as JSON, for another process or for a later one with the same configuration.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "stream/results/tally.h"

namespace winnow {

nlohmann::json json_of(const Tally& tally);

/// The inverse of `json_of`. Throws if it is no tally of this sequence.
Tally tally_from(const nlohmann::json& json, const Sequence& sequence);

}  // namespace winnow
