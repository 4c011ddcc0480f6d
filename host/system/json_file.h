#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace winnow {

/// Reads a JSON file, which may have a byte-order mark and comments. A repeated key is refused. Every error names the
/// file.
nlohmann::ordered_json read_json(const std::string& path, std::size_t max_bytes);
/// Like `read_json`, for a text in memory. Errors name its `origin`.
nlohmann::ordered_json parse_json(std::string_view text, const std::string& origin);

/// The JSON library's error message, without its code.
std::string cause_of(const nlohmann::json::exception& error);

}  // namespace winnow
