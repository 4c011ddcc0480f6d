// What `winnow simulate` made an event for, as its truth tells.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/banks/bank.h"
#include "host/mdf/mdf_reader.h"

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

/// A share of signal events is an efficiency, one of any others a rate, and one of a mixture neither.
enum class SampleKind { minimum_bias, signal, mixed };

/// By the first event of `input`, and if that is simulated, by that of each further plain file among its `paths`.
SampleKind kind_of_sample(MdfReader& input, const std::vector<std::string>& paths);

}  // namespace winnow
