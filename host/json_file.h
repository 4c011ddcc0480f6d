#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace winnow {

/// It may have a byte-order mark and comments. A key that comes twice is refused. Every error names the file.
nlohmann::ordered_json read_json(const std::string& path, std::size_t max_bytes);

/// The library's message, without its code.
std::string cause_of(const nlohmann::json::exception& error);

}  // namespace winnow
