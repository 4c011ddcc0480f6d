#pragma once

#include <string>
#include <vector>

#include "stream/results/tally.h"

namespace winnow {

/// Whether the tracks are straight. It is false for a sequence without MonitorCurvature.
bool is_field_off(const Sequence& sequence, const Tally& tally);

/// What any caller should hear of the events so far, although they went through. Each is one line.
std::vector<std::string> warnings_of(const Sequence& sequence, const Tally& tally);

}  // namespace winnow
