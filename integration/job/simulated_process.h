// What `winnow simulate` made an event for, as its truth tells.
#pragma once

#include <optional>
#include <string>

#include "host/banks/bank.h"

namespace winnow {

struct SimulatedProcess {
  /// That of `--process`. It is empty for any other signal.
  std::string name;
  /// The signal as a descriptor, conjugated if it started with an antiparticle. It is empty in minimum bias.
  std::string decay;

  auto operator<=>(const SimulatedProcess&) const = default;  // NOLINT(modernize-use-nullptr): there is no pointer
};

/// Nothing for an event without winnow's own truth, or with one that cannot be read.
std::optional<SimulatedProcess> simulated_process(RawEvent event);

}  // namespace winnow
