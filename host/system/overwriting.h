#pragma once

#include <string>
#include <vector>

namespace winnow {

/// Whether `path` is the file or pipe that standard output goes to. A device, such as /dev/null, does not count.
bool is_standard_output(const std::string& path);

/// The files with this extension in `folder` and its direct subfolders. There are none if `folder` is empty or is no
/// folder.
std::vector<std::string> files_in(const std::string& folder, const std::string& extension);

/// Throws UsageError if an output is one of the inputs, under any name, or if two outputs are one file. Empty paths,
/// pipes and devices do not count. Every command that writes asks this first.
void refuse_clashes(const std::vector<std::string>& inputs, const std::vector<std::string>& outputs);

}  // namespace winnow
