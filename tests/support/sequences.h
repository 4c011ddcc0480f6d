#pragma once

#include "stream/run_conditions.h"
#include "stream/sequence/loading.h"

namespace winnow::testing {

inline Sequence shipped_sequence(std::string_view name) {
  const std::vector<CompiledSequence> all = compiled_sequences();
  return load_sequence(all.at(std::ranges::find(all, name, &CompiledSequence::name) - all.begin()),
                       built_in_algorithms());
}

inline std::vector<float> zero_weights(const NetworkUse& network) { return std::vector<float>(network.weight_count()); }

}  // namespace winnow::testing
