#pragma once

#include <string>
#include <vector>

namespace winnow {

/// Pipes and devices do not count: writing to them destroys nothing.
bool is_same_file(const std::string& read_path, const std::string& written_path);

/// A device, such as /dev/null, does not count.
bool is_standard_output(const std::string& path);

/// Those with this extension, in subfolders too. There are none if `folder` is empty or is no folder.
std::vector<std::string> files_in(const std::string& folder, const std::string& extension);

/// Throws UsageError if `output` is one of the inputs.
void refuse_to_overwrite(const std::vector<std::string>& inputs, const std::string& output);

/// The same for each output, and if two of them are one file. An empty one is not wanted.
void refuse_clashes(const std::vector<std::string>& inputs, const std::vector<std::string>& outputs);

}  // namespace winnow
