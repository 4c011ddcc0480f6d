#pragma once

#include <string>
#include <vector>

namespace winnow {

/// The path of a file of events. LHCb's job options put `mdf:` before it, which is dropped unless a file has that name.
std::string input_path(const std::string& name);

/// The files that `--mdf` names: paths with commas between them, `-` for standard input, or one text file with a path
/// on each line. A list may have blank lines and lines that start with `#`; its relative paths start from its folder.
std::vector<std::string> input_files(const std::string& argument);

}  // namespace winnow
