#pragma once

#include <string>
#include <vector>

#include "stream/results/tally.h"

namespace winnow {

/// What any caller should hear of the events so far, although they went through. Each is one line.
std::vector<std::string> warnings_of(const Sequence& sequence, const Tally& tally);

}  // namespace winnow
