// Sequences that were compiled after the program, each into a shared library. The Python package makes those.
#pragma once

#include <string>
#include <vector>

#include "stream/sequence/sequence.h"

namespace winnow {

/// Adds its sequence to `all_sequences`, in place of any of that name. A library stays loaded.
void load_sequence_library(const std::string& path);

/// The loaded ones, that in the library WINNOW_SEQUENCE_LIBRARY, and the compiled ones.
std::vector<Sequence> all_sequences();

}  // namespace winnow
