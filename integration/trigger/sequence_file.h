// A sequence file is compiled by the generator in the kit that comes with winnow, and loaded as a shared library.
#pragma once

#include <string>

#include "stream/sequence/implementation.h"

namespace winnow {

/// The library stays loaded. Throws UsageError, with the generator's message, if the file has a mistake.
CompiledSequence compile_sequence_file(const std::string& path);

}  // namespace winnow
