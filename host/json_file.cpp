#include "host/json_file.h"

#include <fmt/core.h>

#include <set>

#include "host/file.h"
#include "host/text.h"

namespace winnow {

nlohmann::ordered_json read_json(const std::string& path, std::size_t max_bytes) {
  using Json = nlohmann::ordered_json;
  constexpr int max_depth = 16;
  // The library looks through all keys for each new one.
  constexpr std::size_t max_keys = 10'000;
  const std::string text = read_text(path, max_bytes);
  refuse_utf16(path, text);

  std::vector<std::set<std::string>> keys_at_depth(max_depth + 2);
  const auto check = [&](int depth, Json::parse_event_t event, const Json& value) {
    if (depth > max_depth) throw std::runtime_error(path + " is nested too deeply");
    if (event == Json::parse_event_t::object_start) keys_at_depth[depth + 1].clear();
    if (event == Json::parse_event_t::key && !keys_at_depth[depth].insert(value.get<std::string>()).second) {
      throw std::runtime_error(fmt::format("{} has the key {} twice", path, value.dump()));
    }
    if (keys_at_depth[depth].size() > max_keys) throw std::runtime_error(path + " has too many keys");
    return true;
  };
  try {
    return Json::parse(text, check, /*allow_exceptions=*/true, /*ignore_comments=*/true);
  } catch (const Json::exception& error) {
    throw std::runtime_error(fmt::format("{} is not JSON: {}", path, cause_of(error)));
  }
}

std::string cause_of(const nlohmann::json::exception& error) {
  constexpr std::size_t longest = 300;
  const std::string_view what = error.what();  // "[json.exception.kind.number] cause"
  return std::string(what.substr(what.find(']') + 2, longest));
}

}  // namespace winnow
