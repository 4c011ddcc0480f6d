#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace winnow {

/// It may have a byte-order mark and comments. A key that comes twice is refused. Every error names the file.
nlohmann::ordered_json read_json(const std::string& path, std::size_t max_bytes);
/// The same for a text that came from `origin`.
nlohmann::ordered_json parse_json(std::string_view text, const std::string& origin);

/// The library's message, without its code.
std::string cause_of(const nlohmann::json::exception& error);

}  // namespace winnow
