#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "host/file.h"
#include "main/commands.h"
#include "main/options.h"

namespace winnow {
namespace {

using Json = nlohmann::ordered_json;

constexpr int known_format_version = 1;
constexpr std::size_t max_report_bytes = std::size_t{1} << 20;
constexpr int max_report_depth = 16;

/// Names and values, in the order of the file.
using Entries = std::vector<std::pair<std::string, std::string>>;

/// What two runs over the same events must share, whatever they ran on.
struct RunResult {
  std::string sequence;
  Entries events;
  Entries stages;
  Entries lines;
  std::string digest;
};

RunResult result_of(const Json& report) {
  const auto count = [](const Json& number) { return std::to_string(number.get<std::int64_t>()); };
  RunResult result{.sequence = report.at("sequence"), .digest = report.at("digest")};
  for (const char* name : {"read", "accepted", "flagged"}) {
    result.events.emplace_back(name, count(report.at("events").at(name)));
  }
  for (const auto& [name, digest] : report.at("stage_digests").items()) {
    result.stages.emplace_back(name, digest.get<std::string>());
  }
  for (const auto& [name, line] : report.at("lines").items()) result.lines.emplace_back(name, count(line.at("events")));
  return result;
}

RunResult read_result(const std::string& path) {
  const std::string text = read_text(path, max_report_bytes);
  const auto limit_depth = [&](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    if (depth > max_report_depth) throw std::runtime_error(path + " is not a report: it is nested too deeply");
    return true;
  };
  try {
    const Json report = Json::parse(text, limit_depth);
    if (const Json& version = report.at("format_version"); version != known_format_version) {
      throw std::runtime_error(
          fmt::format("{} has format_version {}; winnow reads {}", path, version.dump(), known_format_version));
    }
    return result_of(report);
  } catch (const Json::parse_error& error) {
    throw std::runtime_error(fmt::format("{} is not JSON: it goes wrong at byte {}", path, error.byte));
  } catch (const Json::exception& error) {
    const std::string_view what = error.what();  // "[json.exception.kind.number] cause"
    throw std::runtime_error(fmt::format("{} is not a report:{}", path, what.substr(what.find(']') + 1)));
  }
}

std::string value_of(const Entries& entries, const std::string& name) {
  const auto entry = std::find_if(entries.begin(), entries.end(), [&](const auto& it) { return it.first == name; });
  return entry == entries.end() ? "none" : entry->second;
}

/// "name (a against b)" for each entry that differs, in the order of `a` and then of `b`.
std::vector<std::string> differing_entries(const Entries& a, const Entries& b) {
  std::vector<std::string> found;
  const auto add = [&](const std::string& name) {
    found.push_back(fmt::format("{} ({} against {})", name, value_of(a, name), value_of(b, name)));
  };
  for (const auto& [name, value] : a) {
    if (value != value_of(b, name)) add(name);
  }
  for (const auto& [name, value] : b) {
    if (std::none_of(a.begin(), a.end(), [&name = name](const auto& entry) { return entry.first == name; })) add(name);
  }
  return found;
}

std::vector<std::string> differences(const RunResult& a, const RunResult& b) {
  std::vector<std::string> found;
  if (a.sequence != b.sequence) found.push_back(fmt::format("sequence: {} against {}", a.sequence, b.sequence));
  for (const std::string& count : differing_entries(a.events, b.events)) found.push_back("events " + count);
  // Later stages differ as a rule once one does, which says nothing more.
  if (const auto stages = differing_entries(a.stages, b.stages); !stages.empty()) {
    found.push_back("first stage that differs: " + stages.front());
  }
  for (const std::string& line : differing_entries(a.lines, b.lines)) found.push_back("events of " + line);
  if (a.digest != b.digest) found.push_back(fmt::format("digest: {} against {}", a.digest, b.digest));
  return found;
}

}  // namespace

int compare_command(const Arguments& arguments) {
  std::vector<std::string> paths;
  Options options("winnow compare A.json B.json\n\nExits with 0 if the two reports agree, and with 1 if not.");
  options.operands(paths, 2, 2);
  if (!options.parse(arguments)) return exit_status::done;

  const RunResult first = read_result(paths[0]);
  const std::vector<std::string> found = differences(first, read_result(paths[1]));
  if (found.empty()) {
    fmt::print("The runs agree: {} events, {} stages, digest {}\n", value_of(first.events, "read"), first.stages.size(),
               first.digest);
    return exit_status::done;
  }
  fmt::print("The runs differ\n");
  for (const std::string& difference : found) fmt::print("  {}\n", difference);
  return exit_status::failed;
}

}  // namespace winnow
