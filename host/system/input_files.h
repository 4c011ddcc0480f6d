#pragma once

#include <string>
#include <vector>

namespace winnow {

/// The files that `--mdf` names: paths with commas between them, `-` for standard input, or one text file with a path
/// on each line. A list may have blank lines and lines that start with `#`; its relative paths start from its folder.
std::vector<std::string> input_files(const std::string& argument);

}  // namespace winnow
