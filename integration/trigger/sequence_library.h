// The sequences that a name can mean: the compiled ones, and those of the users' files that this process has seen.
#pragma once

#include <string>
#include <vector>

#include "stream/sequence/sequence.h"

namespace winnow {

/// Compiles and loads a `.py` file, whose sequence then takes the place of any of that name, and returns the name.
/// Anything else is a name already. Throws UsageError for a mistake in the file.
std::string sequence_name_of(const std::string& name_or_file);

std::vector<CompiledSequence> all_sequences();

/// With the values that its file gives the properties. Throws UsageError.
Sequence sequence_named(const std::string& name);

}  // namespace winnow
