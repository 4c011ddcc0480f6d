// Puts a sequence together from its description and the compiled algorithms.
#pragma once

#include <span>

#include "stream/sequence/sequence.h"

namespace winnow {

/// The sequence has the values that its file gives the properties. `shared` are the algorithms that it lacks itself.
Sequence load_sequence(const CompiledSequence& compiled, std::span<const Implementation> shared);

}  // namespace winnow
