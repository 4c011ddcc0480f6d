#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace winnow {

/// The JSON of --report. Throws if the file is not a report of a known version, or lacks a key that every report has.
nlohmann::ordered_json read_report(const std::string& path);

}  // namespace winnow
