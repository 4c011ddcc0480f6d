// Self-contained HTML pages. The scripts in checker/page/files draw them from JSON.
#pragma once

#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace winnow {

/// The files of checker/page/files, by name.
const std::map<std::string_view, std::string_view>& page_files();

/// `script` is the name of one of those files.
std::string page_text(std::string_view title, std::string_view script, const nlohmann::ordered_json& data);

}  // namespace winnow
