#pragma once

#include <string>
#include <vector>

#include "integration/trigger/run_settings.h"

namespace winnow {

/// Every file that these settings name or imply as an input, for `refuse_clashes`.
std::vector<std::string> files_read(const RunSettings& settings);

}  // namespace winnow
