#pragma once

#include <string>
#include <vector>

namespace winnow {

/// Pipes and devices do not count: writing to them destroys nothing.
bool is_same_file(const std::string& read_path, const std::string& written_path);

/// Throws UsageError if `output` is one of the inputs.
void refuse_to_overwrite(const std::vector<std::string>& inputs, const std::string& output);

}  // namespace winnow
